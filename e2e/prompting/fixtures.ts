import { unique } from '../files/samples.ts';
import { type ReceivedRequest, textOf } from '../stack/model/script.ts';
import { test as base } from '../support/index.ts';

type Fixtures = {
  /** Takes something to undo when the test ends. */
  afterwards(undo: () => Promise<unknown>): void;
  /** Makes a model of the Workspace on top of ours, with Open WebUI's default capabilities, and gives its id. */
  preset(settings: { params?: object; meta?: object }): Promise<string>;
};

export const test = base.extend<Fixtures>({
  afterwards: async ({ owui: _owui }, use) => {
    const undos: (() => Promise<unknown>)[] = [];
    await use((undo) => void undos.unshift(undo));
    for (const undo of undos) await undo();
  },
  preset: ({ owui, afterwards }, use) =>
    use(async ({ params = {}, meta = {} }) => {
      const id = unique('preset');
      await owui.request('POST', '/api/v1/models/create', {
        id,
        name: id,
        base_model_id: 'openclaw.default',
        params,
        meta,
      });
      afterwards(() => owui.request('POST', '/api/v1/models/model/delete', { id }));
      return id;
    }),
});

/** The newest message with this marker, as the agent's model got it. */
export function promptOf(request: ReceivedRequest | undefined, marker: string): string {
  return request?.body.messages.map(textOf).findLast((text) => text.includes(marker)) ?? '';
}
