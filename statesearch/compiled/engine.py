from statesearch.run import NotCompiled


def prepare(kernel, model, build):
    raise NotCompiled("the compiled engine is not available")
