"""Job-shop scheduling: minimum makespan over active schedules (Giffler-Thompson branching)."""

import random


class JobShop:
    def __init__(self, jobs):
        self.jobs = jobs  # jobs[j] = [(machine, duration), ...]
        self.n_machines = 1 + max(m for job in jobs for m, _ in job)

    def starts(self):
        n = len(self.jobs)
        return [((0,) * n, (0,) * n, (0,) * self.n_machines)]

    def successors(self, state):
        progress, job_free, machine_free = state
        ops = []
        for j, k in enumerate(progress):
            if k < len(self.jobs[j]):
                m, p = self.jobs[j][k]
                begin = max(job_free[j], machine_free[m])
                ops.append(dict(job=j, machine=m, begin=begin, end=begin + p))
        first = min(ops, key=lambda op: op["end"])
        for op in ops:
            if op["machine"] != first["machine"] or op["begin"] >= first["end"]:
                continue
            pr, jf, mf = map(list, state)
            pr[op["job"]] += 1
            jf[op["job"]] = mf[op["machine"]] = op["end"]
            yield (tuple(pr), tuple(jf), tuple(mf)), max(mf) - max(machine_free)

    def is_goal(self, state):
        return all(k == len(job) for k, job in zip(state[0], self.jobs))

    def heuristic(self, state):
        progress, job_free, machine_free = state
        by_machine, by_job = list(machine_free), list(job_free)
        for j, job in enumerate(self.jobs):
            for m, p in job[progress[j] :]:
                by_machine[m] += p
                by_job[j] += p
        return max(*by_machine, *by_job) - max(machine_free)


def make(size):
    n, m = {"small": (3, 3), "large": (7, 6)}[size]
    rng = random.Random(1963)
    return JobShop([[(k, rng.randint(1, 20)) for k in rng.sample(range(m), m)] for _ in range(n)])
