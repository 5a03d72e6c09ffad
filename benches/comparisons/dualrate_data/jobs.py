"""The rows of dualrate-data."""

from functools import partial

import numpy as np

from ..model import OUT, Job, Peer, Workload, original
from ..support import CORES, files_in
from . import peers, workload
from .batches import BATCH_SIZE, CACHE, EPOCH, GPT2, MIN_CONTEXT_FRAMES, PAD_ID, QWEN, SEED, TICK, Model
from .scenes import fingerprint
from .workload import ARCHIVE, CROWDED, ROLLOUT, SCENES, STATISTICS_FILE, TRUTH


def epoch_arguments(model: Model) -> str:
    return (
        f"{CACHE} --tokenizer {model.tokenizer} --max-ctx-tokens {model.budget} --stats {STATISTICS_FILE} "
        f"--pad-id {PAD_ID} --min-ctx-frames {MIN_CONTEXT_FRAMES} --tick-k {TICK} "
        f"--batch-size {BATCH_SIZE} --seed {SEED} --epoch {EPOCH}"
    )


def epoch(name: str, model: Model) -> Job:
    script = partial(peers.script_epoch, model)
    return Job(
        f"`dualrate-data epoch`, {name}",
        f"dualrate-data epoch {epoch_arguments(model)}",
        expects=model.tokenizer,
        reads=(str(CACHE),),
        script=original(partial(script, peers.on_transformers, workers=0)),
        tuned=(
            Peer("NumPy on tokenizers 1.0", partial(peers.numpy_epoch, model)),
            original(partial(script, peers.on_tokenizers_1, workers=CORES), "`DataLoader` on 1.0"),
            original(partial(script, peers.on_transformers, workers=CORES), "`DataLoader` on 0.23"),
        ),
    )


def cached_scenes(_report: object) -> list[list[str]]:
    found = []
    for path in files_in(OUT):
        with np.load(path) as members:
            found.append([path.stem, fingerprint(members)])
    return found


CACHE_JOBS = (
    epoch("Qwen pipeline", QWEN),
    epoch("GPT-2", GPT2),
    Job("`dualrate-data check`, GPT-2", f"dualrate-data check {CACHE} --tokenizer {GPT2.tokenizer}", expects="check"),
    Job("`dualrate-data list`", f"dualrate-data list {CACHE} --objects {CROWDED}-", expects="list"),
    Job("`dualrate-data plan`", f"dualrate-data plan {epoch_arguments(GPT2)}", expects="plan"),
)

TEXT_JOBS = (
    Job(
        "`dualrate-data cache`",
        f"dualrate-data cache {SCENES} --out {OUT}",
        expects="cache",
        answer=cached_scenes,
        reads=(str(SCENES),),
        script=Peer("json", peers.plain_cache),
        tuned=(Peer("orjson in processes", peers.orjson_cache),),
    ),
    Job(
        "`dualrate-data cache`, one `.tar.gz`",
        f"dualrate-data cache {ARCHIVE} --out {OUT}",
        expects="cache",
        answer=cached_scenes,
    ),
)

SCORE_JOB = Job("`dualrate-data score`", f"dualrate-data score {ROLLOUT} {TRUTH}", expects="score")

WORKLOADS = (
    Workload("cached-scenes", workload.generate_cache, CACHE_JOBS),
    Workload("text-scenes", workload.generate_text, TEXT_JOBS),
    Workload("rollout", workload.generate_rollout, (SCORE_JOB,)),
)
