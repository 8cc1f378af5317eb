"""The time to rank and explain ten items, as JSON data, in a warm process.

python -m benchmarks.latency PROJECT
"""

import sys
import time

import numpy as np

import kgrec

USERS = 200

if __name__ == "__main__":
    project = kgrec.Project(sys.argv[1], progress=False)
    users = project.users[:: max(len(project.users) // USERS, 1)][:USERS]
    for user in users[:10]:
        project.recommend(user).to_dict()
    for counterfactuals, asked in ((False, users), (True, users[:20])):
        times = []
        for user in asked:
            start = time.process_time()
            project.recommend(user, counterfactuals=counterfactuals).to_dict()
            times.append(1000 * (time.process_time() - start))
        median, slow = np.percentile(times, (50, 95))
        print(f"{counterfactuals=}: median {median:.1f} ms of processor, 95% {slow:.1f} ms")
