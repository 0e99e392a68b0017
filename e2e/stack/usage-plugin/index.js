// A Gateway plugin that gives the scripted provider rate limits. Its settings hold what to report, as JSON.

/**
 * @typedef {object} PluginApi
 * @property {{ report?: string, cliReport?: string }} [pluginConfig]
 * @property {(provider: object) => void} registerProvider
 * @property {(name: string, handler: (call: { respond(ok: boolean, answer: object): void }) => void) => void} registerGatewayMethod
 */

const provider = { provider: 'scripted', displayName: 'Scripted', windows: [] };

export default {
  id: 'sample-usage',
  /** @param {PluginApi} api */
  register(api) {
    const { report, cliReport } = api.pluginConfig ?? {};
    api.registerProvider({
      id: provider.provider,
      label: provider.displayName,
      auth: [],
      resolveUsageAuth: () => (report ? { token: 'unused' } : { handled: true }),
      fetchUsageSnapshot: () => ({ ...provider, ...JSON.parse(report ?? '{}') }),
    });
    if (!cliReport) return;
    api.registerGatewayMethod('claudeCliUsage.status', ({ respond }) =>
      respond(true, { ...provider, ...JSON.parse(cliReport) }),
    );
  },
};
