"""From a submission to its result, whatever goes wrong on the way.

`job.result_of` is the one way there for whoever grades many: an error becomes a result, CE where
the submitter is at fault and JE otherwise, so it never ends a batch or a server. A `Job` is one
source on one problem, and an `Executor` runs jobs: `local.py` on this machine's cores, `cluster/`
on the workers of a Dask cluster. Each `JobResult` names the environment (toolchains and sandbox)
that made it, by which a caller tells whether a result that it has stored still holds.
"""
