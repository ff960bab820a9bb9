"""What streamlab runs. It says nothing unless this Python will do, so that another can be tried."""
import importlib.util
import sys

if sys.version_info >= (3, 10) and importlib.util.find_spec("redis"):
    import host
    host.main()
