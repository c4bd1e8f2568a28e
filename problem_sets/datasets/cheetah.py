from problem_sets.datasets.record import Record


class Cheetah(Record):
    name = "cheetah"
