"""Keeps the prompts that stand for the Gateway's slash commands."""

from starlette.exceptions import HTTPException
from starlette.requests import Request

from .installed import PIPE_ID
from .internals import get_installer_id, internal, operation

search_prompts = internal("models.prompts", "Prompts.search_prompts")
get_prompt_by_command = internal("models.prompts", "Prompts.get_prompt_by_command")
insert_prompt = internal("models.prompts", "Prompts.insert_new_prompt")
update_prompt = internal("models.prompts", "Prompts.update_prompt_by_id")
delete_prompt = internal("models.prompts", "Prompts.delete_prompt_by_id")
PromptForm = internal("models.prompts", "PromptForm")


@operation
async def keep_prompts(request: Request, prompts: list[dict], access_grants: list[dict]) -> None:
    """Touches only prompts that have both our tag and our mark. An update leaves one that is switched off so."""
    installer_id = await get_installer_id()
    tagged = (await search_prompts(installer_id, {"tag": PIPE_ID}, limit=0)).items
    ours = {row.meta.get("key"): row for row in tagged if row.meta and row.meta.get("claw") is True}
    for key in ours.keys() - {prompt["key"] for prompt in prompts}:
        await delete_prompt(ours[key].id)

    for prompt in prompts:
        row = ours.get(prompt["key"])
        fields = {name: prompt[name] for name in ("command", "name", "content")}
        if row and row.model_dump(include=set(fields)) == fields:
            continue
        holder = await get_prompt_by_command(prompt["command"])
        if holder and not (row and holder.id == row.id):
            if row:
                await delete_prompt(row.id)
            continue
        form = PromptForm(**fields, tags=[PIPE_ID], meta={"claw": True, "key": prompt["key"]})
        form.access_grants = access_grants
        if not await (update_prompt(row.id, form, installer_id) if row else insert_prompt(installer_id, form)):
            raise HTTPException(500, f"Could not save the prompt {prompt['command']}")
