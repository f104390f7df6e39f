"""Bringing older data up to date, with Alembic. A revision's id is the format that it makes."""

from __future__ import annotations

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection


def migrate(connection: Connection, found: int) -> None:
    """Upgrade from the format `found`, within the caller's transaction."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    # The file's own format number is the record. Format 1 is Alembic's base.
    command.stamp(config, str(found) if found > 1 else "base", purge=True)
    command.upgrade(config, "head")
    connection.exec_driver_sql("DROP TABLE alembic_version")
