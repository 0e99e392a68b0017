"""The least that any Pipe costs. Its second model also saves five statuses, as a Pipe with a usage line would."""

import asyncio


class Pipe:
    def pipes(self):
        return [{"id": "plain", "name": "Instant"}, {"id": "statuses", "name": "Instant with statuses"}]

    async def pipe(self, body, __event_emitter__):
        answer = body["messages"][-1]["content"].split()[0].replace("ping", "pong")
        yield answer
        await asyncio.sleep(0.4)
        yield f" {answer}-end"
        for number in range(5 if body["model"].endswith("statuses") else 0):
            await __event_emitter__({"type": "status", "data": {"description": f"Usage {number}", "done": True}})
