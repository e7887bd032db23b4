"""The embedded broker: kombu's SQLAlchemy transport on an SQLite file of its own."""

from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy
from sqlalchemy import event


class Channel(sqlalchemy.Channel):
    def _engine_from_config(self) -> Any:
        engine = super()._engine_from_config()

        @event.listens_for(engine, "connect")
        def tune(connection: Any, record: Any) -> None:
            # A message lost in a power cut is sent again from its job row, so none need wait for the disk.
            connection.execute("PRAGMA journal_mode=WAL")
            connection.execute("PRAGMA synchronous=NORMAL")
            connection.execute("PRAGMA busy_timeout=1000")

        return engine

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        waiting = self._size(queue)
        self.session.commit()
        if not waiting:  # The transport's own look takes the write lock, and an idle worker looks ten times a second.
            raise Empty
        message = super()._get(queue)
        # The transport only hides the messages that it has delivered.
        self._query_all(queue).filter_by(visible=False).delete()
        self.session.commit()
        return message


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.1
