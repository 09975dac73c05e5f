from tests.oracle.running.support import private_cache, threads  # noqa: F401
