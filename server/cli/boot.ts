import { setFlagsFromString } from 'node:v8';

// Frames are garbage at once, yet under load V8 would grow its heap to 300 MB for them, and keep it. This keeps it under
// 200 for a sixth more CPU. Loading the program grows the heap too, so that comes second.
setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=100');
await import('./main.ts');
