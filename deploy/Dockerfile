# From the repository's root: docker build --file deploy/Dockerfile --tag claw-webui .
FROM node:24-slim AS build
WORKDIR /app
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN install --directory --owner=node --group=node --mode=700 /data
USER node
ENV STATE_DIR=/data HOST=0.0.0.0
VOLUME /data
EXPOSE 18795
HEALTHCHECK --start-period=2m CMD ["node", "--eval", "fetch(`http://127.0.0.1:${process.env.PORT || 18795}/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "dist/server/cli.js"]
