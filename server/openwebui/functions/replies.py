"""Operations on a reply's message."""

import asyncio
import contextlib

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import StreamingResponse

from .chat_writes import edit_chat
from .internals import get_message_row, get_user, internal, operation, redis_of, require_chat
from .relay import read_reply

get_event_emitter = internal("socket.main", "get_event_emitter")
get_all_models = internal("utils.models", "get_all_models")
build_response_context = internal("utils.middleware", "build_chat_response_context")
process_chat_response = internal("utils.middleware", "process_chat_response")
create_task = internal("tasks", "create_task")
delete_message = internal("models.chats", "Chats.delete_message_from_chat_by_id_and_message_id")
stop_task = internal("tasks", "stop_task")
cleanup_task = internal("tasks", "cleanup_task")
list_chat_tasks = internal("tasks", "list_task_ids_by_item_id")
get_local_task = internal("tasks", "tasks.get")

OTHER_WORKER_POLL_SECONDS = 0.25
LAST_SAVE_POLLS = 12

stopping_tasks: dict[str, asyncio.Task] = {}


async def find_model(request: Request, user: object, model_id: str) -> dict | None:
    if not request.app.state.MODELS:
        await get_all_models(request, user=user)
    return request.app.state.MODELS.get(model_id)


@operation
async def emit(request: Request, chat_id: str, user_id: str, message_id: str, events: list[dict]) -> None:
    """Shows events in open tabs and saves nothing."""
    send = await get_event_emitter({"chat_id": chat_id, "user_id": user_id, "message_id": message_id}, update_db=False)
    for event in events:
        await send(event)


def hold_until_ended(task_id: str) -> None:
    """Without Redis, Stop forgets a task and only then cancels it, so its last save is still to come."""
    if task := get_local_task(task_id):
        stopping_tasks[task_id] = task
        task.add_done_callback(lambda _: stopping_tasks.pop(task_id, None))


async def wait_for_other_worker(redis: object, chat_id: str, message_id: str, task_id: str) -> None:
    """Its task ends without any event that this worker could wait for."""
    while task_id in await list_chat_tasks(redis, chat_id):  # noqa: ASYNC110
        await asyncio.sleep(OTHER_WORKER_POLL_SECONDS)
    # Stop takes a task off the list before its worker has made the last save. A dead worker never makes it.
    for _ in range(LAST_SAVE_POLLS):
        row = await get_message_row(chat_id, message_id)
        if row is None or row.done:
            return
        await asyncio.sleep(OTHER_WORKER_POLL_SECONDS)


@operation
async def settle(request: Request, chat_id: str, owner_id: str, message_id: str, task_id: str) -> dict:
    """Waits for the task that writes a message, whose last save would undo any other, and says what it left."""
    if task := get_local_task(task_id) or stopping_tasks.get(task_id):
        await asyncio.wait([task])
    elif redis := redis_of(request):
        await wait_for_other_worker(redis, chat_id, message_id, task_id)
    await require_chat(chat_id, owner_id)
    row = await get_message_row(chat_id, message_id)
    if row is None:
        raise HTTPException(410, "message")
    return {"done": bool(row.done), "cut": any(item.get("status") == "incomplete" for item in row.output or [])}


@operation
async def annotate(request: Request, chat_id: str, owner_id: str, message_id: str, fields: dict) -> None:
    async with edit_chat(chat_id, owner_id) as edit:
        edit.require(message_id)
        message = await edit.write(message_id, fields)
    # A tab that was loading the chat has an older copy, and may have missed the events since.
    saved = {"type": "chat:messages", "data": {"messages": {message_id: message}}}
    await emit(request, chat_id, owner_id, message_id, [saved])


@operation
async def cancel(request: Request, task_id: str) -> None:
    await stop_task(redis_of(request), task_id)


@operation
async def remove(request: Request, chat_id: str, owner_id: str, message_id: str) -> None:
    await require_chat(chat_id, owner_id)
    await delete_message(chat_id, message_id)


@operation
async def attach(
    request: Request,
    chat_id: str,
    owner_id: str,
    user_id: str,
    message_id: str,
    task_id: str,
    model: str,
    stream_path: str,
    new_after: str | None = None,
) -> dict:
    """Has Open WebUI's own stream handler write a reply into a message, which starts again from empty."""
    fields = {"content": "", "output": [], "done": False, "error": None, "meta": {"task_id": task_id}}
    async with edit_chat(chat_id, owner_id) as edit:
        if new_after is None or message_id in edit.messages:
            edit.require(message_id)
        else:
            fields |= {"parentId": edit.leaf_under(new_after), "role": "assistant", "model": model, "user_id": user_id}
        message = await edit.write(message_id, fields)
        edit.touch()
        shown = {entry["id"]: entry for entry in (message, edit.messages.get(message["parentId"])) if entry}
        folder_id = edit.chat.folder_id

    user = await get_user(user_id)
    metadata = {"chat_id": chat_id, "user_id": user_id, "message_id": message_id, "task_id": task_id, "model_id": model}
    model_record = await find_model(request, user, model) or {"id": model}
    form = {"model": model, "messages": [], "stream": True}
    context = await build_response_context(request, form, user, model_record, metadata, None, [])

    async def tell(kind: str, data: dict) -> None:
        await emit(request, chat_id, user_id, message_id, [{"type": kind, "data": data}])

    async def write_reply() -> None:
        try:
            lines = read_reply(stream_path, {"task_id": task_id})
            await process_chat_response(StreamingResponse(lines, media_type="text/event-stream"), context)
        finally:
            with contextlib.suppress(asyncio.CancelledError):
                await cleanup_task(redis_of(request), task_id, chat_id)
                if not await list_chat_tasks(redis_of(request), chat_id):
                    await asyncio.shield(tell("chat:active", {"active": False, "folder_id": folder_id}))

    await tell("chat:messages", {"currentId": message_id, "messages": shown})
    await tell("chat:active", {"active": True, "folder_id": folder_id})
    await create_task(redis_of(request), write_reply(), id=chat_id, task_id=task_id)
    return {"parent_id": message["parentId"]}
