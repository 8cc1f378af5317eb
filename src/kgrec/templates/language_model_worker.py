"""The process that holds a language model: a prompt a line in, and an answer a line out."""

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from importlib import import_module

_MOST_NEW_TOKENS = 160


def _generator(name: str) -> Callable[[str], str]:
    transformers = import_module("transformers")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    loader = (
        transformers.AutoModelForSeq2SeqLM
        if config.is_encoder_decoder
        else transformers.AutoModelForCausalLM
    )
    model = loader.from_pretrained(name, trust_remote_code=False, use_safetensors=True)

    def generate(prompt: str) -> str:
        if tokenizer.chat_template:
            inputs = tokenizer.apply_chat_template(
                [{"role": "user", "content": prompt}],
                add_generation_prompt=True,
                return_dict=True,
                return_tensors="pt",
            )
        else:
            inputs = tokenizer(prompt, return_tensors="pt")
        # Greedy, so that the same question gets the same answer.
        tokens = model.generate(**inputs, max_new_tokens=_MOST_NEW_TOKENS, do_sample=False)[0]
        echoed = 0 if config.is_encoder_decoder else inputs["input_ids"].shape[1]
        return str(tokenizer.decode(tokens[echoed:], skip_special_tokens=True))

    return generate


def _serve(name: str) -> None:
    replies = sys.stdout
    with redirect_stdout(sys.stderr):
        try:
            generate = _generator(name)
            for line in sys.stdin:
                print(json.dumps({"text": generate(json.loads(line))}), file=replies, flush=True)
        except Exception as error:  # the hub, the files and torch each raise their own kinds
            problem = str(error).strip().partition("\n")[0] or type(error).__name__
            print(json.dumps({"error": problem}), file=replies, flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1])
