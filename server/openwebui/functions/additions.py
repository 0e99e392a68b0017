"""What Open WebUI adds to a request by itself."""

from starlette.requests import Request

from .internals import get_setting, internal, operation

BUILT_IN_PROMPTS = [
    internal("config", "DEFAULT_VOICE_MODE_PROMPT_TEMPLATE"),
    internal("config", "DEFAULT_CODE_INTERPRETER_PROMPT"),
    internal("config", "CODE_INTERPRETER_PYODIDE_PROMPT"),
]


@operation
async def stock_prompts(request: Request) -> list[object]:
    """What Open WebUI tells a model in a voice call, and about its code interpreter."""
    custom = [await get_setting(key) for key in ("task.voice.prompt_template", "code_interpreter.prompt_template")]
    return [prompt for prompt in custom + BUILT_IN_PROMPTS if prompt and isinstance(prompt, str)]
