"""Operations on files, and on what a user attached to a message."""

import asyncio
import base64
import functools
import io
import logging
import mimetypes
import os

from starlette.datastructures import Headers, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from .internals import Operation, get_setting, get_user, internal, operation, require_chat

get_file_row = internal("models.files", "Files.get_file_by_id")
has_access_to_file = internal("utils.access_control.files", "has_access_to_file")
get_stored_file = internal("storage.provider", "Storage.get_file")
get_sources_from_items = internal("retrieval.utils", "get_sources_from_items")
upload_file_handler = internal("routers.files", "upload_file_handler")
link_chat_files = internal("models.chats", "Chats.insert_chat_files")


def null_on_failure(function: Operation) -> Operation:
    """An error status means "try again" to the server, which cannot mend one damaged file."""

    @functools.wraps(function)
    async def guarded(request: Request, **arguments: object) -> object:
        try:
            return await function(request, **arguments)
        except HTTPException:
            raise
        except Exception:
            logging.getLogger(__name__).exception("Claw: %s failed", function.__name__)
            return None

    return guarded


@operation
@null_on_failure
async def read_file(request: Request, user_id: str, file_id: str) -> Response | None:
    """The original bytes as a download, if the file exists and this user may read it."""
    user, file = await get_user(user_id), await get_file_row(file_id)
    if not (user and file and file.path and (user.role == "admin" or await has_access_to_file(file_id, "read", user))):
        return None
    path = await asyncio.to_thread(get_stored_file, file.path)
    stat = await asyncio.to_thread(os.stat, path)
    mime_type = (file.meta or {}).get("content_type")
    return FileResponse(path, stat_result=stat, filename=file.filename, media_type=mime_type)


@operation
@null_on_failure
async def read_documents(request: Request, user_id: str, item: dict, query: str) -> list[dict] | None:
    """The whole text of a note, knowledge base or chat. Open WebUI checks the user's access to it."""
    if (user := await get_user(user_id)) is None:
        return None
    # Only a knowledge base that is kept elsewhere is searched, and none needs embeddings from here.
    unused = ("embedding_function", "reranking_function", "k_reranker", "r", "hybrid_bm25_weight", "hybrid_search")
    search = {"queries": [query], "k": await get_setting("rag.top_k"), **dict.fromkeys(unused)}
    items = [{**item, "context": "full"}]
    sources = await get_sources_from_items(request, items=items, full_context=True, user=user, **search)
    return [
        {"name": (about or {}).get("name"), "text": text}
        for source in sources
        for text, about in zip(source["document"], source["metadata"], strict=False)
    ]


@operation
@null_on_failure
async def put_file(
    request: Request, owner_id: str, chat_id: str | None, message_id: str, name: str, mime_type: str | None, data: str
) -> dict:
    """Stores a file of the owner's. Its link to the chat lets those who may read the chat read it."""
    if chat_id:
        await require_chat(chat_id, owner_id)
    owner = await get_user(owner_id)
    mime_type = mime_type or mimetypes.guess_type(name)[0] or "application/octet-stream"
    upload = UploadFile(io.BytesIO(base64.b64decode(data)), filename=name, headers=Headers({"content-type": mime_type}))
    try:
        file = await upload_file_handler(request, file=upload, metadata=None, process=False, user=owner)
    except HTTPException as error:
        return {"refusal": str(error.detail)}
    if chat_id:
        await link_chat_files(chat_id, message_id, [file.id], owner_id)
    return {"id": file.id, "mimeType": mime_type}
