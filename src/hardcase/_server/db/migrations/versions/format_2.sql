ALTER TABLE users RENAME TO old_users;
ALTER TABLE sessions RENAME TO old_sessions;
ALTER TABLE submissions RENAME TO old_submissions;
ALTER TABLE runs RENAME TO old_runs;

CREATE TABLE secrets (name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (name));
CREATE TABLE users (id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT
    NOT NULL, full_name TEXT NOT NULL, password_hash TEXT NOT NULL, organiser BOOLEAN NOT NULL,
    hidden BOOLEAN NOT NULL, UNIQUE (folded));
CREATE TABLE contests (id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, slug TEXT NOT NULL, title TEXT
    NOT NULL, kind VARCHAR NOT NULL, created FLOAT NOT NULL, starts FLOAT, ends FLOAT, zone TEXT NOT
    NULL, own_minutes INTEGER, penalty_minutes INTEGER NOT NULL, freeze_minutes INTEGER NOT NULL,
    thawed FLOAT, finalized FLOAT, counterexamples BOOLEAN NOT NULL, for_everyone BOOLEAN NOT NULL,
    audience VARCHAR NOT NULL, join_code TEXT, late_days INTEGER NOT NULL, late_percent FLOAT NOT
    NULL, late_percent_per_day FLOAT NOT NULL, late_at_most FLOAT NOT NULL, attempt VARCHAR NOT
    NULL, takes_every_problem BOOLEAN NOT NULL, from_file TEXT, overridden_times TEXT, version
    INTEGER NOT NULL, is_configured BOOLEAN NOT NULL, UNIQUE (slug), UNIQUE (join_code));
CREATE TABLE actions ("key" TEXT NOT NULL, location TEXT NOT NULL, message TEXT NOT NULL, time FLOAT
    NOT NULL, PRIMARY KEY ("key"));
CREATE TABLE runs (token TEXT NOT NULL, created FLOAT NOT NULL, size INTEGER NOT NULL, request BLOB
    NOT NULL, result BLOB, PRIMARY KEY (token));
CREATE TABLE sessions (digest BLOB NOT NULL, user_id INTEGER NOT NULL, expires FLOAT NOT NULL,
    PRIMARY KEY (digest), FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE);
CREATE TABLE contest_problems (contest_id INTEGER NOT NULL, problem TEXT NOT NULL, position INTEGER
    NOT NULL, weight FLOAT, PRIMARY KEY (contest_id, problem), FOREIGN KEY(contest_id) REFERENCES
    contests (id) ON DELETE CASCADE);
CREATE TABLE teams (id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, contest_id INTEGER NOT NULL, name
    TEXT NOT NULL, hidden BOOLEAN NOT NULL, started FLOAT, extra_minutes INTEGER NOT NULL, FOREIGN
    KEY(contest_id) REFERENCES contests (id) ON DELETE CASCADE);
CREATE TABLE rejudges (id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, contest_id INTEGER NOT NULL,
    description TEXT NOT NULL, created FLOAT NOT NULL, state VARCHAR NOT NULL, FOREIGN
    KEY(contest_id) REFERENCES contests (id) ON DELETE CASCADE);
CREATE TABLE submissions (id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, token TEXT NOT NULL,
    contest_id INTEGER, user_id INTEGER, problem TEXT NOT NULL, language TEXT NOT NULL, entry TEXT,
    submitted FLOAT NOT NULL, ignored BOOLEAN NOT NULL, UNIQUE (token), FOREIGN KEY(contest_id)
    REFERENCES contests (id), FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE);
CREATE TABLE drafts (user_id INTEGER NOT NULL, contest_id INTEGER NOT NULL, problem TEXT NOT NULL,
    language TEXT NOT NULL, code TEXT NOT NULL, input TEXT NOT NULL, edited FLOAT NOT NULL, PRIMARY
    KEY (user_id, contest_id, problem), FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE
    CASCADE, FOREIGN KEY(contest_id) REFERENCES contests (id) ON DELETE CASCADE);
CREATE TABLE clarifications (id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, contest_id INTEGER NOT
    NULL, user_id INTEGER, is_question BOOLEAN NOT NULL, reply_to_id INTEGER, problem TEXT, text
    TEXT NOT NULL, sent FLOAT NOT NULL, FOREIGN KEY(contest_id) REFERENCES contests (id) ON DELETE
    CASCADE, FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE, FOREIGN KEY(reply_to_id)
    REFERENCES clarifications (id) ON DELETE SET NULL);
CREATE TABLE events (id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, contest_id INTEGER NOT NULL,
    kind VARCHAR NOT NULL, subject_id INTEGER, user_id INTEGER, may_withdraw BOOLEAN NOT NULL, time
    FLOAT NOT NULL, FOREIGN KEY(contest_id) REFERENCES contests (id) ON DELETE CASCADE);
CREATE TABLE participations (contest_id INTEGER NOT NULL, user_id INTEGER NOT NULL, team_id INTEGER
    NOT NULL, PRIMARY KEY (contest_id, user_id), FOREIGN KEY(contest_id) REFERENCES contests (id) ON
    DELETE CASCADE, FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE, FOREIGN
    KEY(team_id) REFERENCES teams (id) ON DELETE CASCADE);
CREATE TABLE judgements (id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, submission_id INTEGER NOT
    NULL, rejudge_id INTEGER, replaces_id INTEGER, is_current BOOLEAN NOT NULL, has_held BOOLEAN NOT
    NULL, verdict TEXT, solved BOOLEAN NOT NULL, points FLOAT NOT NULL, group_points JSON,
    most_cpu_s FLOAT, started FLOAT, ended FLOAT, FOREIGN KEY(submission_id) REFERENCES submissions
    (id) ON DELETE CASCADE, FOREIGN KEY(rejudge_id) REFERENCES rejudges (id) ON DELETE CASCADE);
CREATE TABLE files (submission_id INTEGER NOT NULL, name TEXT NOT NULL, content BLOB NOT NULL,
    PRIMARY KEY (submission_id, name), FOREIGN KEY(submission_id) REFERENCES submissions (id) ON
    DELETE CASCADE);
CREATE TABLE reports (judgement_id INTEGER NOT NULL, document BLOB NOT NULL, PRIMARY KEY
    (judgement_id), FOREIGN KEY(judgement_id) REFERENCES judgements (id) ON DELETE CASCADE);
CREATE TABLE explanations (judgement_id INTEGER NOT NULL, message TEXT NOT NULL, verdict TEXT, input
    TEXT, expected TEXT NOT NULL, got TEXT NOT NULL, validated BOOLEAN NOT NULL, PRIMARY KEY
    (judgement_id), FOREIGN KEY(judgement_id) REFERENCES judgements (id) ON DELETE CASCADE);
CREATE INDEX ix_actions_time ON actions (time);
CREATE INDEX ix_runs_created ON runs (created);
CREATE INDEX ix_sessions_user_id ON sessions (user_id);
CREATE INDEX ix_teams_contest_id ON teams (contest_id);
CREATE INDEX ix_submissions_contest_id ON submissions (contest_id);
CREATE INDEX own_submissions ON submissions (user_id, contest_id);
CREATE INDEX ix_clarifications_contest_id ON clarifications (contest_id);
CREATE INDEX ix_events_contest_id ON events (contest_id);
CREATE INDEX ix_participations_user_id ON participations (user_id);
CREATE INDEX ix_participations_team_id ON participations (team_id);
CREATE UNIQUE INDEX current_judgements ON judgements (submission_id) WHERE is_current;
CREATE INDEX ix_judgements_rejudge_id ON judgements (rejudge_id);
CREATE INDEX ix_judgements_verdict ON judgements (verdict);
CREATE INDEX ix_judgements_submission_id ON judgements (submission_id);

INSERT INTO secrets SELECT key, CAST(value AS TEXT) FROM settings WHERE key != 'rules';
INSERT INTO users SELECT id, name, folded, full_name, password_hash, organiser, 0 FROM old_users;
INSERT INTO sessions SELECT digest, user, expires FROM old_sessions;
INSERT INTO runs
SELECT token, created, length(request) + coalesce(length(result), 0), request, result FROM old_runs;

-- The contest. With no start, its clock ran from the first submission. Its title and problems are
-- read from the problem set when the server starts, and so are its times unless rules were saved.
INSERT INTO contests (id, slug, title, kind, created, starts, ends, zone, penalty_minutes,
    freeze_minutes, counterexamples, for_everyone, audience, late_days, late_percent,
    late_percent_per_day, late_at_most, attempt, takes_every_problem, from_file, overridden_times,
    version, is_configured)
SELECT 1, 'first', 'First contest', coalesce(json_extract(rules, '$.scoreboard'), 'icpc'),
    coalesce((SELECT min(submitted) FROM old_submissions WHERE user), strftime('%s')),
    json_extract(rules, '$.start'), json_extract(rules, '$.end'), '',
    coalesce(json_extract(rules, '$.penalty_minutes'), 20),
    coalesce(json_extract(rules, '$.freeze_minutes'), 0),
    coalesce(json_extract(rules, '$.counterexamples'), 0), 1, 'participants', 0, 0, 0, 100, 'best',
    1, '', CASE WHEN rules IS NOT NULL THEN '' END, 0, rules IS NOT NULL
FROM (SELECT (SELECT CAST(value AS TEXT) FROM settings WHERE key = 'rules') AS rules);
INSERT INTO teams SELECT id, 1, '', 0, NULL, 0 FROM users WHERE NOT organiser;
INSERT INTO participations SELECT 1, id, id FROM teams;

-- Each submission has one judgement, with the same id. One with no verdict is graded at the start.
INSERT INTO submissions
SELECT id, token, CASE WHEN user THEN 1 END, user, problem, language, NULL, submitted, 0
FROM old_submissions;
INSERT INTO files SELECT submission, 'main', source FROM contents;
INSERT INTO judgements (id, submission_id, is_current, has_held, verdict, solved, points,
    group_points, most_cpu_s, started, ended)
SELECT id, id, 1, 1, verdict, solved, points, CAST(group_points AS TEXT),
    (SELECT max(json_extract(value, '$.cpu_s')) FROM json_each(CAST(result AS TEXT), '$.cases')),
    submitted, submitted
FROM old_submissions JOIN contents ON submission = id;
INSERT INTO reports
SELECT id, result FROM judgements JOIN contents ON submission = id WHERE verdict IS NOT NULL;
INSERT INTO explanations
SELECT id, json_extract(found, '$.message'), json_extract(found, '$.verdict'),
    json_extract(found, '$.input'), json_extract(found, '$.expected'), json_extract(found, '$.got'),
    json_extract(found, '$.validated')
FROM (SELECT submission AS id, CAST(counterexample AS TEXT) AS found FROM contents)
WHERE found IS NOT NULL AND id IN (SELECT judgement_id FROM reports);
INSERT INTO events (contest_id, kind, subject_id, user_id, may_withdraw, time)
SELECT 1, kind, id, user_id, 0, submitted
FROM submissions, (SELECT 'submissions' AS kind UNION SELECT 'judgements')
WHERE user_id ORDER BY id, kind DESC;

DROP TABLE settings;
DROP TABLE contents;
DROP TABLE old_users;
DROP TABLE old_sessions;
DROP TABLE old_submissions;
DROP TABLE old_runs;
