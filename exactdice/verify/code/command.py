"""A program in any language, whose output is read like a file."""

import os
import re
import shlex
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

from exactdice.errors import DiceError, counted
from exactdice.files import inputs
from exactdice.files.reading import reason
from exactdice.render.model import one_line
from exactdice.verify.code.offspring import new_mark, stop_marked

_NAME = re.compile(r"\{(\w+)\}")
_SILENT = "--timeout allows it longer; or it may hold its output back, and need to flush it"
_CHUNK = 1 << 16
_AHEAD = 16  # chunks that may wait to be read
_LULL = 0.5  # seconds, after which what has come is passed on
_FIRST_LINES = 50  # that show the shape of the output


def words_of(command: str | Sequence[str]) -> tuple[list[str], set[str]]:
    """Split as a shell would, though none runs; and the names that stand in braces, for settings to fill in."""
    if isinstance(command, str):
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        if sys.platform == "win32":  # where a backslash is part of a path
            lexer.escape = ""
        try:
            command = list(lexer)
        except ValueError as error:
            raise DiceError(f"the command cannot be split into words: {str(error).lower()}") from None
        for sign in {"|", "||", "&&", "<", ">", "2>&1"}.intersection(command):
            raise DiceError(f"the command runs with no shell, so {sign} would be passed on; put that in a script")
    words = list(map(os.fspath, command))
    if not words:
        raise DiceError("the command is empty")
    return words, {name.lower() for word in words for name in _NAME.findall(word)}


class _Backlog:
    """A bounded queue. That of the standard library locks in Python, where Ctrl-C can leave it locked for good."""

    def __init__(self) -> None:
        self._chunks, self._room = SimpleQueue[bytes](), SimpleQueue[None]()
        for _ in range(_AHEAD):
            self._room.put(None)

    def put(self, chunk: bytes) -> None:
        self._room.get()
        self._chunks.put(chunk)

    def get(self, timeout: float) -> bytes:
        chunk = self._chunks.get(timeout=timeout)
        self._room.put(None)
        return chunk


class Output:
    """It ends when the program does, falls silent, or has been read for `longest` seconds."""

    def __init__(self, process: "subprocess.Popen[bytes]", timeout: float, longest: float) -> None:
        self.process, self.timeout, self.longest = process, timeout, longest
        self.fault: str | None = None  # why it ended, if badly
        self.ended = False
        self.is_whole = False  # whether the program came to its own end
        self.satisfied = False  # whether it has given enough, so that no fault matters
        self._held = b""
        self._lines = 0
        self._began: float | None = None
        self._heard = monotonic()
        self._chunks = _Backlog()
        self._complaints = deque[int](maxlen=600)  # its last bytes on standard error
        self._pumps = [
            threading.Thread(target=_pump, args=(pipe, keep), daemon=True)
            for pipe, keep in ((process.stdout, self._chunks.put), (process.stderr, self._complaints.extend))
        ]

    def start(self) -> None:
        for pump in self._pumps:
            pump.start()

    def read(self, size: int = _CHUNK) -> bytes:
        """Whole values only, so that one cut short by a crash is never taken for a roll."""
        due = monotonic() + _LULL
        while not self.ended and len(self._held) < size:
            if monotonic() > due and b"\n" in self._held and self._lines >= _FIRST_LINES:
                break
            self._listen()
        end = max(map(self._held.rfind, b"\n ,;\t")) + 1
        if self.ended and not self.fault and self.process.returncode == 0:
            end = len(self._held)
        elif b"\n" in self._held:
            end = self._held.rindex(b"\n") + 1
        elif not end and not self.ended:
            end = len(self._held)
        data, self._held = self._held[:end], self._held[end:]
        if self.ended:
            self._held = b""
        return data

    def _listen(self) -> None:
        try:
            chunk = self._chunks.get(timeout=0.05)
        except Empty:
            chunk = b" "
        else:
            self._held += chunk
            self._lines += chunk.count(b"\n")
        now = monotonic()
        if not chunk:
            self._closed()
        elif chunk.strip():
            self._heard, self._began = now, self._began or now
            self.ended = now - self._began > self.longest and self._lines >= _FIRST_LINES
        elif now - self._heard > self.timeout and self.process.poll() is not None:  # its child holds the pipe open
            self._closed()
        elif now - self._heard > self.timeout:
            self._end(f"printed nothing for {self.timeout:g} s", ", so it was stopped. " + _SILENT)

    def _closed(self) -> None:
        self.ended = self.is_whole = True
        with suppress(subprocess.TimeoutExpired):
            if (status := self.process.wait(self.timeout)) < 0:
                self._end(f"was ended by signal {-status} ({signal.strsignal(-status)})")
            elif status:
                self._end(f"failed with exit status {status}")
            elif self._began is None:
                self._end("ended without printing anything")

    def _end(self, what: str, advice: str = "") -> None:
        self.ended, self.fault = True, f"the command {what}"
        if self._began is not None:
            self.fault += f" after {counted(self._lines, 'line')}"
        self._pumps[1].join(0.2)
        self.fault += advice
        if said := bytes(self._complaints).decode(errors="replace").strip():
            self.fault += ". On standard error it said:"
            self.fault += "".join(f"\n  {one_line(line)}" for line in said.splitlines())

    def drain(self) -> None:
        """Let the threads that read from a stopped program come to an end."""
        with suppress(Empty):
            while self._pumps[0].is_alive():
                self._chunks.get(timeout=0.1)


def _pump(pipe: Any, keep: Any) -> None:
    with pipe:
        while chunk := pipe.read(_CHUNK):
            keep(chunk)
    keep(b"")


@contextmanager
def running(words: list[str], settings: Mapping[str, Any], timeout: float, longest: float) -> Iterator[Output]:
    """Afterwards the program is stopped, with all that it started."""
    words = [_NAME.sub(lambda name: str(settings.get(name[1].lower(), name[0])), word) for word in words]
    for word in words:
        if os.path.isfile(word):
            inputs.note(word)
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread() and sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP):  # in a session of its own, it would outlive us
                if signal.getsignal(number) is signal.SIG_DFL:
                    stack.callback(signal.signal, number, signal.signal(number, _leave))
        mark = new_mark()
        process = _started(words, mark)
        output = Output(process, timeout, longest)
        stack.callback(output.drain)
        stack.callback(_stop, process, mark)
        output.start()
        try:
            yield output
        except DiceError as error:
            raise DiceError(output.fault or f"the command's output: {error}") from None
        if output.fault and not output.satisfied:
            raise DiceError(output.fault)


def _started(words: list[str], mark: str) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            words,
            bufsize=0,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {mark: "1"},
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise DiceError(f"cannot run {words[0]}: {reason(error)}") from None


def _leave(number: int, frame: Any) -> None:
    sys.exit(128 + number)


def _stop(process: "subprocess.Popen[bytes]", mark: str) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    stop_marked(mark)
    process.wait()
