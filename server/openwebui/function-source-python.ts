export type PythonValue = string | number | boolean | PythonValue[] | { [name: string]: PythonValue };

const RELATIVE_IMPORT = /^from \.(\w+) import (\([^)]*\)|[^#\n]*).*\n/gm;

export function pythonLiteral(value: PythonValue): string {
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  // Open WebUI rewrites the text "from config" and its like wherever it stands in a function's source.
  if (typeof value !== 'object') return JSON.stringify(value).replace(/from (?=utils|apps|main|config)/g, 'from\\x20');
  if (Array.isArray(value)) return `[${value.map(pythonLiteral).join(', ')}]`;
  const entries = Object.entries(value).map((entry) => entry.map(pythonLiteral).join(': '));
  return `{${entries.join(', ')}}`;
}

/** Makes one file of a module and all that it imports with `from .x import`: each once, dependencies first. */
export function inlineModules(entry: string, modules: Record<string, string>): string {
  const seen = new Set<string>();
  const parts: string[] = [];

  function add(name: string): void {
    if (seen.has(name)) return;
    seen.add(name);
    const source = modules[name]?.replaceAll('\r\n', '\n');
    if (source === undefined) throw new Error(`There is no functions/${name}.py`);
    const body = source.replace(RELATIVE_IMPORT, (_line, dependency: string, names: string) => {
      add(dependency);
      return [...names.matchAll(/(\w+) as (\w+)/g)].map(([, original, alias]) => `${alias} = ${original}\n`).join('');
    });
    parts.push(`# ---- ${name}.py\n${body}`);
  }

  add(entry);
  return parts.join('\n\n');
}
