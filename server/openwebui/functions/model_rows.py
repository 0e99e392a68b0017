"""Keeps the rows that hold our models' picture, capabilities and access."""

from starlette.exceptions import HTTPException
from starlette.requests import Request

from .installed import PIPE_ID
from .internals import get_installer_id, internal, operation

get_model_rows = internal("models.models", "Models.get_models_by_ids")
insert_model_row = internal("models.models", "Models.insert_new_model")
ModelForm = internal("models.models", "ModelForm")


@operation
async def add_model_rows(request: Request, rows: list[dict], access_from: str) -> None:
    """Adds the rows that are missing. One that exists is the admin's to edit."""
    if not all(row["id"].startswith(f"{PIPE_ID}.") for row in rows):
        raise HTTPException(403, "Not one of our models")
    existing = {row.id: row for row in await get_model_rows([row["id"] for row in rows])}
    grants = [
        grant.model_dump(include={"principal_type", "principal_id", "permission"})
        for grant in (existing[access_from].access_grants if access_from in existing else [])
    ]
    installer_id = await get_installer_id()
    for row in rows:
        if row["id"] not in existing:
            await insert_model_row(ModelForm(**row, params={}, access_grants=grants), installer_id)
