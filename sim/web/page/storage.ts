// The browser's storage, which all tabs share. It is written at once, so a tab that is closed loses
// nothing. What the browser refuses is held in memory, and offered again at each write.

const PREFIX = "streamlab:";

const unsaved = new Map<string, string>();

/** "change" has the key as its detail. "safety" comes when isSaving may have changed. */
export const storageEvents = new EventTarget();

export function read(key: string): string | undefined {
  try {
    return unsaved.get(key) ?? localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

export function readJson<T>(key: string): T | undefined {
  try {
    return JSON.parse(read(key) ?? "") as T;
  } catch {
    return undefined;
  }
}

/** They are stored in order, so nothing is overwritten unless what was to keep it is stored. */
function flush() {
  try {
    for (const [key, value] of unsaved) {
      localStorage.setItem(PREFIX + key, value);
      unsaved.delete(key);
    }
  } catch {
    // isSaving tells of it.
  }
  storageEvents.dispatchEvent(new Event("safety"));
}

function tellChange(key: string) {
  storageEvents.dispatchEvent(new CustomEvent("change", { detail: key }));
}

export function write(key: string, value: string) {
  unsaved.delete(key);
  unsaved.set(key, value);
  flush();
  tellChange(key);
}

export function isSaving(): boolean {
  return unsaved.size === 0;
}

export function hasUnsaved(prefix: string): boolean {
  return [...unsaved.keys()].some((key) => key.startsWith(prefix));
}

export function onChange(listen: (key: string) => void, signal?: AbortSignal) {
  const hear = (event: Event) => listen((event as CustomEvent<string>).detail);
  storageEvents.addEventListener("change", hear, { signal });
}

addEventListener("storage", ({ key }) => {
  if (key?.startsWith(PREFIX)) tellChange(key.slice(PREFIX.length));
});
