import gc
import weakref

from statesearch.support import gc_pauses


class Loop:
    def __init__(self):
        self.itself = self


def test_old_garbage_waits_for_the_end_of_a_search_and_no_longer():
    settings = gc.get_threshold()
    with gc_pauses.short_pauses():
        loop = Loop()
        alive = weakref.ref(loop)
        gc.collect()
        del loop
        states = [[] for _ in range(max(len(gc.get_objects()), 200 * gc.get_threshold()[0]))]
        assert states and alive()
        gc_pauses.catch_up()
        assert not alive()
    assert gc.get_threshold() == settings
