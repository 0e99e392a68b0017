import type { VNode } from 'preact';

const PATHS = {
  claw: 'M5.4 15.2C2 9 8 1.2 19.5 2.5 17.5 4.5 16 5 14.5 5.5l.2 1.8-2.2-.3.1 2-2.1 0L10 11l3 3 2.2-1.2.6 1 1.7-1.5.9.7C20 12 21 10.5 22 8.5 23 17 15 22 8.8 18.6zM4.3 16.4l3.3 3.3L5 22.3a1 1 0 0 1-1.4 0l-1.9-1.9a1 1 0 0 1 0-1.4z',
  bulb: 'M9.5 18.5h5M10.5 21.5h3M9 15.5c0-2.5-3-3.5-3-7a6 6 0 0 1 12 0c0 3.5-3 4.5-3 7z',
  close: 'M6 6l12 12M18 6 6 18',
  back: 'm15 5-7 7 7 7',
  next: 'm9 5 7 7-7 7',
  external: 'M14 4h6v6M20 4l-9 9M18 14v4a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2h4',
  done: 'M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M8.5 12.5 11 15l4.5-5.5',
  failed: 'M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M9 9l6 6M15 9l-6 6',
  stopped: 'M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M9.5 9.5h5v5h-5z',
  waiting: 'M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M12 7v5l3 2',
  running: 'M21 12a9 9 0 1 1-9-9',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
