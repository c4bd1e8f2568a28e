from problem_sets.datasets.record import Record


class Dam(Record):
    name = "dam"
