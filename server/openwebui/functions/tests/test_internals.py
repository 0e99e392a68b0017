from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from ..internals import require_chat
from .case import Case


class RequireChat(Case):
    async def test_only_a_deleted_or_foreign_chat_is_gone(self) -> None:
        await self.use_database("CREATE TABLE chat AS SELECT 'chat' AS id, 'owner' AS user_id")
        await require_chat("chat", "owner")
        for chat_id, owner_id in [("deleted", "owner"), ("chat", "other")]:
            with self.assertRaisesRegex(HTTPException, "410: chat"):
                await require_chat(chat_id, owner_id)

    async def test_a_database_error_is_no_deletion(self) -> None:
        await self.use_database()
        with self.assertRaises(OperationalError):
            await require_chat("chat", "owner")
