import { composer, isSendNowButton } from './anchors.ts';

/** Open WebUI makes the same request to stop a reply and to send past it. Only the event under way tells which. */
export function causeOfStop(event: Event | undefined = window.event): 'stop' | 'send' | undefined {
  const target = event?.target;
  if (!event || !(target instanceof Element)) return undefined;
  if (event.type === 'submit') return target.contains(composer()) ? 'send' : undefined;
  if (event.type === 'click' && isSendNowButton(target)) return 'send';
  if (!composer()?.contains(target)) return undefined;
  if (event instanceof KeyboardEvent) return event.key === 'Escape' ? 'stop' : 'send';
  return event.type === 'click' ? 'stop' : undefined;
}
