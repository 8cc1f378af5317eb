"""How often EPER's sentence reaches a list, in a project that has a trained EPER model.

python benchmarks/eper_lists.py PROJECT
"""

import sys
from collections import Counter

import kgrec

USERS = 40

if __name__ == "__main__":
    project = kgrec.Project(sys.argv[1], progress=False)
    users = project.users[:: max(len(project.users) // USERS, 1)][:USERS]
    outcomes = Counter(
        item.explanation.fallback or "generated"
        for user in users
        for item in project.recommend(user, explainer="eper")
    )
    for outcome, count in outcomes.most_common():
        print(f"{outcome:12} {count:4} of {outcomes.total()}  {count / outcomes.total():.0%}")
