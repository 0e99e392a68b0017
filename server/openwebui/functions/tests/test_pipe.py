from unittest.mock import Mock

from .. import pipe
from .case import Case


class Turn(Case):
    async def posted(self, texts: list[str], **metadata: object) -> dict:
        read_reply = Mock()
        self.supply(pipe, read_reply=read_reply)
        body = {"model": "model", "stream": True, "messages": [{"role": "user", "content": text} for text in texts]}
        await pipe.Pipe().pipe(body, {}, metadata)
        return read_reply.call_args.args[1]

    async def test_a_suggestion_on_0_12_0_is_described_without_the_typed_text(self) -> None:
        turn = await self.posted(["Why?", "Shorter"], user_message={"content": "Why?", "childrenIds": ["old"]})
        described = [turn[name] for name in ("names_regenerations", "ends_as_typed", "user_message")]
        self.assertEqual(described, [False, [True, False], {"childrenIds": ["old"]}])

    async def test_a_later_version_is_known_by_its_empty_field(self) -> None:
        self.assertTrue((await self.posted(["Why?"], regeneration_message_id=None))["names_regenerations"])

    async def test_odd_content_from_a_client_spoils_nothing(self) -> None:
        for content in (7, ["text"], [{"type": "text", "text": 7}]):
            turn = await self.posted(["Why?"], user_message={"content": content})
            self.assertEqual(turn["newest"]["content"], "Why?")
