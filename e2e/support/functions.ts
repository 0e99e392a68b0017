import type { OwuiHandle } from './owui.ts';

type Stored = { id: string; name: string; content: string; meta: object };

const pathOf = (id: string) => `/api/v1/functions/id/${id}`;

export const toggleFunction = (owui: OwuiHandle, id: string) => owui.request('POST', `${pathOf(id)}/toggle`);
export const deleteFunction = (owui: OwuiHandle, id: string) => owui.request('DELETE', `${pathOf(id)}/delete`);

/** Saves a function again, which makes Open WebUI load it again. */
export async function editFunction(owui: OwuiHandle, id: string, edit: (content: string) => string = String) {
  const { name, content, meta } = await owui.request<Stored>('GET', pathOf(id));
  await owui.request('POST', `${pathOf(id)}/update`, { id, name, meta, content: edit(content) });
}

/** Someone else's function, switched on. */
export async function addFunction(owui: OwuiHandle, id: string, content = 'class Pipe:\n    pipes = []\n') {
  await owui.request('POST', '/api/v1/functions/create', { id, name: id, content, meta: {} });
  await toggleFunction(owui, id);
  return { [Symbol.asyncDispose]: async () => void (await owui.fetch('DELETE', `${pathOf(id)}/delete`)) };
}

/** Takes a name out of a module of the running Open WebUI, as an upgrade might. What has imported it keeps it. */
export async function hideFromImports(owui: OwuiHandle, module: string, name: string) {
  async function rename(from: string, to: string): Promise<void> {
    const statement = `vars(module)["${to}"] = vars(module).pop("${from}")`;
    const content = `import sys\nmodule = sys.modules["${module}"]\n${statement}\nclass Filter:\n    pass\n`;
    await owui.request('POST', '/api/v1/functions/create', { id: 'rename', name: 'rename', content, meta: {} });
    await deleteFunction(owui, 'rename');
  }
  await rename(name, `hidden_${name}`);
  return { [Symbol.asyncDispose]: () => rename(`hidden_${name}`, name) };
}
