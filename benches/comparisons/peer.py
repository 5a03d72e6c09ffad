"""The process in which one peer runs. It reads the pickled peer, and prints its time and its report."""

import json
import pickle
import sys
import time

if __name__ == "__main__":
    sys.dont_write_bytecode = True  # The scripts' folder is the user's.
    task = pickle.load(sys.stdin.buffer).prepare()
    start = time.perf_counter()
    report = task()
    seconds = time.perf_counter() - start
    print("\n" + json.dumps([seconds, report]))
