"""Fetches the loops' machine code in the background, once the NumPy forms have run long enough."""

import atexit
import threading

# Loading takes about this many seconds, so it begins once the loops have spent as long in NumPy.
WORTH_LOADING = 0.05
# A damaged cache is compiled again, so nobody waits longer than this for the cache.
LONGEST_LOADING = 1.0


class MachineCode:
    def __init__(self) -> None:
        self.addresses: dict[str, int] = {}  # of each loop by its name, once they are loaded
        self._seconds_missed = 0.0
        self._thread = threading.Thread(target=self._fetch, name="machine code", daemon=True)
        self._has_started, self._uses_llvm = threading.Lock(), threading.Lock()
        self._has_tried_cache = threading.Event()

    def was_missed(self, seconds: float) -> None:
        """Notes that a loop ran in NumPy for this long."""
        self._seconds_missed += seconds
        if self._seconds_missed > WORTH_LOADING:
            self._start()

    def load_from_cache(self) -> None:
        """Fetches the code now, for work that is sure to need it.

        This waits while the code is loaded from the cache. It does not wait for the compiler.
        """
        if not self.addresses:
            self._start()
            self._has_tried_cache.wait(LONGEST_LOADING)

    def wait(self) -> bool:
        """Fetches the code now, and returns whether that worked. It is for tests and benchmarks."""
        self._start()
        self._thread.join()
        return bool(self.addresses)

    def _start(self) -> None:
        if self._has_started.acquire(blocking=False):
            # A process that ends while another thread is inside LLVM can crash.
            atexit.register(self._uses_llvm.acquire, timeout=5)
            self._thread.start()

    def _fetch(self) -> None:
        import logging

        try:
            with self._uses_llvm:
                from kernelstudio.learning.compiled import loading

                path = loading.cache_path()
            if not path.exists():
                self._has_tried_cache.set()
            code = loading.cached_or_compiled(path)
            with self._uses_llvm:
                # The engine owns the memory that holds the code, so it is kept.
                self._engine, self.addresses = loading.loaded(code)
        except Exception:  # whatever this computer does not allow, the answers stay the same
            logging.getLogger(__name__).info("The solver's loops stay in NumPy.", exc_info=True)
        self._has_tried_cache.set()


machine_code = MachineCode()
