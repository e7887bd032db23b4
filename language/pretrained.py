"""The pretrained models, and where their files come from."""

import os
from dataclasses import dataclass
from pathlib import Path

FILES = ("config.json", "tokenizer.json", "model.safetensors")


class ModelUnavailableError(RuntimeError):
    """A pretrained model is neither on this computer nor within reach. The message says what to do."""


@dataclass(frozen=True)
class Pretrained:
    name: str
    revision: str

    @property
    def short_name(self) -> str:
        return self.name.split("/")[-1]

    @property
    def _option(self) -> str:
        return "" if self in USUAL else "--indic "

    def folder(self) -> Path:
        """The model's subfolder of ZHUPI_MODELS if that is set, or else the hub's copy, downloaded once."""
        if not (chosen := os.environ.get("ZHUPI_MODELS")):
            return self.download()
        folder = Path(chosen, self.short_name)
        if missing := [name for name in FILES if not (folder / name).is_file()]:
            raise ModelUnavailableError(
                f"{folder} lacks {', '.join(missing)}. Fill it with `zhupi download_models {self._option}{chosen}`, "
                "or unset ZHUPI_MODELS."
            )
        return folder

    def download(self, into: Path | None = None) -> Path:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import hf_hub_download

        try:
            # A file of a pinned revision that is already cached costs no request.
            paths = [hf_hub_download(self.name, name, revision=self.revision, local_dir=into) for name in FILES]
        except Exception as error:  # The hub's client passes on the errors of whichever HTTP library it uses.
            raise ModelUnavailableError(
                f"The model {self.name} could not be downloaded ({type(error).__name__}). Connect this computer to "
                f"the internet, or run `zhupi download_models {self._option}FOLDER` on one that is, copy the folder "
                "here and set ZHUPI_MODELS to it."
            ) from error
        return Path(paths[0]).parent


MINILM = Pretrained(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
ENGLISH_NLI = Pretrained("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24")
LARGER_ENGLISH_NLI = Pretrained("cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7")
MULTILINGUAL_NLI = Pretrained("MoritzLaurer/mDeBERTa-v3-base-mnli-xnli", "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c")
LABSE = Pretrained("sentence-transformers/LaBSE", "836121a0533e5664b21c7aacc5d22951f2b8b25b")
ENGLISH_NER = Pretrained("dslim/distilbert-NER", "dfa2838a127384aabb82ed7719e16dab84c42a2a")
BEYOND_MINILM = frozenset({"as", "ml"})
"""The languages that need LaBSE, which is four times the size."""
USUAL = (MINILM, ENGLISH_NLI, LARGER_ENGLISH_NLI, MULTILINGUAL_NLI)
INDIC = (LABSE, ENGLISH_NER)
