"""The side of read.c for laspy with lazrs, on all cores. Usage: lazrs_peer.py FILE"""

import json
import sys
import time

import laspy

start = time.perf_counter()
cloud = laspy.read(sys.argv[1], laz_backend=laspy.LazBackend.LazrsParallel)
taken = (time.perf_counter() - start) * 1000
print(json.dumps({"ms": taken, "sum": int(cloud.Z.sum(dtype="i8"))}))
