"""A prompt's way through a text network of any architecture."""

from dataclasses import replace

import numpy as np

from seqdemo.errors import Phrase
from seqdemo.fast.threads import one_thread
from seqdemo.models.flow import Flow, Stage, Track, softmax_stages, token_stage
from seqdemo.models.recorder import Recorder
from seqdemo.models.text.architectures import ARCHITECTURES
from seqdemo.models.text.vocabulary import UNKNOWN_ID, split
from seqdemo.models.text.writer import Writer

MAX_READ = 200  # tokens. Reading a long prompt whole would take seconds


@one_thread()
def follow_prompt(writer: Writer, prompt: str) -> Flow:
    network, vocabulary = writer.network, writer.vocabulary
    whole = ["\n", *vocabulary.split(prompt)]  # as for the Writer, it starts after a line break
    tokens = whole[-MAX_READ:]
    ids, recorder = vocabulary.ids(tokens), Recorder(network.weights)
    [logits], _ = network.forward(ids[None], network.blank(), ops=recorder)
    logits[:, UNKNOWN_ID] = -np.inf  # it is read, but never written

    table, embedded = network.embedding, network.embed(ids)
    *middle, scoring = recorder.stages or [Stage("logits", "logits", logits, [network.forward])]
    unseen = middle[0].inputs if middle else None
    if unseen is not None and not np.array_equal(unseen, embedded):
        # An architecture that calls its layers without `ops` is drawn as one stage.
        settings = network.settings
        sizes = [np.prod(shape) for layer in settings.layer_shapes().values() for shape in layer]
        own = Stage("layers", settings.architecture, unseen, [network.read], (), int(sum(sizes)))
        middle.insert(0, replace(own, title=ARCHITECTURES[settings.architecture].title))
    starts = Phrase("Every prompt is read as if after a line break. Id 0 stands for unknown.")
    tied = Phrase("The embedding table serves again here: a token scores by how well its row fits.")
    stages = [
        replace(token_stage("tokens", tokens, ids, split), remark=starts),
        Stage("embedding", "embedding", embedded, [network.embed], parameters=table.size),
        *middle,
        *softmax_stages(replace(scoring, values=logits, remark=tied), vocabulary.tokens),
    ]
    summary = Phrase(
        "Each token becomes a vector, and the layers mix in what came before it. From the result "
        "the network scores every possible next token. One is drawn, and read in turn."
    )
    cut = Phrase(
        "Here the network reads only the last {shown:,} of {total:,} tokens, so its numbers can "
        "differ from those for the whole prompt.",
        shown=len(tokens),
        total=len(whole),
    )
    track = Track(Phrase("The prompt"), stages, len(whole) - 1, first=len(whole) - len(tokens))
    return Flow(summary, [track], "shakespeare", [cut] if track.first else [])
