import socket
import time

from waitress import wasyncore

from grading.management import web_server


def test_a_connection_that_arrives_as_an_idle_one_is_closed_is_kept():
    listener = socket.create_server(("127.0.0.1", 0))
    server = web_server.create(listener)
    with socket.create_connection(listener.getsockname()):
        wasyncore.poll2(1, server._map)
        (idle,) = server.active_channels.values()
        idle.last_activity, server.next_channel_cleanup = time.time() - 3600, 0
        with socket.create_connection(listener.getsockname()) as new:
            wasyncore.poll2(1, server._map)
            assert [channel.addr for channel in server.active_channels.values()] == [new.getsockname()]
    server.task_dispatcher.shutdown()
    wasyncore.close_all(server._map)
