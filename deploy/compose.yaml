# Open WebUI and Claw in containers, with OpenClaw on the host. The steps are in docs/deploy.md.
name: claw

services:
  open-webui:
    image: ghcr.io/open-webui/open-webui:v0.12.4
    ports:
      - 127.0.0.1:3000:8080
    volumes:
      - open-webui:/app/backend/data
    restart: unless-stopped

  claw:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      OWUI_BASE_URL: http://open-webui:8080
      SERVER_URL: http://claw:18795
      GATEWAY_URL: ${GATEWAY_URL:-ws://host.docker.internal:18789}
      # OpenClaw's client takes ws:// for a private IP address, but for a host name only with this.
      OPENCLAW_ALLOW_INSECURE_PRIVATE_WS: "1"
      GATEWAY_TOKEN: ${GATEWAY_TOKEN:?Set it to gateway.auth.token from the config of OpenClaw}
      OWUI_API_KEY: ${OWUI_API_KEY:-}
    volumes:
      - claw:/data
    extra_hosts:
      - host.docker.internal:host-gateway
    depends_on:
      - open-webui
    restart: unless-stopped

volumes:
  open-webui:
  claw:
