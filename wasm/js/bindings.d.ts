// What `wasm-bindgen` makes of `src/lib.rs`.

export interface Host {
  size(name: string): number | undefined;
  read(name: string, into: Uint8Array): boolean;
  write(name: string, bytes: Uint8Array<ArrayBuffer>): void;
  progress(report: string, routine: boolean): void;
}

export class Routes {
  constructor(host: Host, memory: string);
  call(route: string, options: string): string;
}

export function initSync(options: { module: WebAssembly.Module }): unknown;
