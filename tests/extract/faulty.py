"""Extractors as a third party might write them. The tests install this module by entry point."""

import mmap
import os
import re
import subprocess
import sys

from file_search.extract import Document, ExtractionError, Heading, encode_lines

KEPT = []


def read(data, options):
    action, _, argument = data.decode().partition(" ")
    if action == "hang":  # With a child of its own, and holding the interpreter's lock.
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
        with open(f"{argument}.part", "w") as stream:
            stream.write(f"{os.getpid()} {child.pid}")
        os.rename(f"{argument}.part", argument)
        re.match(r"(a+)+$", "a" * 60 + "b")
    elif action == "die":
        os.abort()
    elif action == "exit":
        sys.exit(0)
    elif action == "grow":
        bytearray(2**31)
    elif action == "map":  # The system's limit misses a shared mapping, as it misses everything on a Mac.
        memory = mmap.mmap(-1, 2**32)
        for offset in range(0, len(memory), mmap.PAGESIZE):
            memory[offset] = 1
    elif action == "keep":
        KEPT.append(b"a" * 310 * 2**20)
    elif action == "raise":
        raise KeyError("private words")
    elif action == "refuse":
        raise ExtractionError("needs_password", "Ask the sender for the key.")
    elif action == "nonsense":
        return Document(text=b"one line\n", headings=(Heading(7, 1, "Beyond the end"),))
    elif action == "nothing":
        return None
    print("Chatter on standard output", flush=True)
    return Document(text=encode_lines([f"worker {os.getpid()}", argument]), format="fault")
