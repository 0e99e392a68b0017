import { computed, effect, signal } from '@preact/signals';
import { modelOf } from './anchors.ts';
import { tapRequests } from './fetch.ts';
import { report } from './guarded.ts';
import { picked, token } from './page-state.ts';

type ListedModel = {
  id: string;
  name: string;
  info?: { base_model_id?: string | null; meta?: { i18n?: Record<string, { name?: string }> } };
};

const OUR_PREFIX = 'openclaw.';
const listed = signal<ListedModel[] | undefined>();

/** The model of ours that an id stands for: itself, or a preset's base. */
export function ourModel(id: string | undefined): string | undefined {
  if (id?.startsWith(OUR_PREFIX)) return id;
  const base = listed.value?.find((model) => model.id === id)?.info?.base_model_id;
  return base?.startsWith(OUR_PREFIX) ? base : undefined;
}

export const isOurReply = (reply: Element | null): boolean => reply !== null && ourModel(modelOf(reply)) !== undefined;

export const hasOurModels = computed(() => listed.value?.some((model) => ourModel(model.id)) === true);

const namesOf = ({ name, info }: ListedModel): (string | undefined)[] =>
  [name, ...Object.values(info?.meta?.i18n ?? {}).map((words) => words.name)].map((text) => text?.trim());

/** The page shows only the name of the model that is picked. */
export const pickedModel = computed(() => {
  const named = (name: string): ListedModel | undefined => listed.value?.find((model) => namesOf(model).includes(name));
  return ourModel((named(picked.value) ?? named(picked.value.replace(/ \+\d+$/, '')))?.id);
});

export function followModels(signal: AbortSignal): void {
  let asked = false;
  tapRequests(signal, {
    method: 'GET',
    path: /^\/api\/models$/,
    before() {
      asked = true;
      return undefined;
    },
    after(answer) {
      listed.value = (answer as { data: ListedModel[] }).data;
    },
  });
  // The page may have asked before this script arrived.
  const stop = effect(() => {
    if (!picked.value || asked) return;
    fetch('/api/models', { headers: { Authorization: `Bearer ${token.value}` } }).catch(report);
  });
  signal.addEventListener('abort', stop);
}
