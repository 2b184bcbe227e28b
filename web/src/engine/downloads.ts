/** Watches the worker's downloads, Pyodide's own among them: it tells of no progress, and waits for ever if one fails. */

export interface Download {
  url: string;
  bytes: number;
}

export class DownloadFailed extends Error {}

const plainFetch = globalThis.fetch.bind(globalThis);

async function counted(response: Response, count: (bytes: number) => void): Promise<void> {
  const reader = response.body?.getReader();
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) count(part.value.length);
}

/** Does some work that fetches these files, and reports the share of them that has come. */
export async function watched<T>(
  files: Download[],
  report: (share: number) => void,
  work: () => Promise<T>,
): Promise<T> {
  const total = files.reduce((sum, file) => sum + file.bytes, 0);
  let done = 0;
  const count = (bytes: number) => {
    done += bytes;
    report(Math.min(done / total, 1));
  };
  report(0);
  try {
    return await new Promise<T>((resolve, reject) => {
      const fail = () => reject(new DownloadFailed());
      globalThis.fetch = (...request) =>
        plainFetch(...request).then(
          (response) => {
            if (response.ok) counted(response.clone(), count).catch(fail);
            else fail();
            return response;
          },
          (error) => {
            fail();
            throw error;
          },
        );
      work().then(resolve, reject);
    });
  } finally {
    globalThis.fetch = plainFetch;
  }
}

export async function bytesOf(url: URL): Promise<ArrayBuffer> {
  try {
    return await (await fetch(url)).arrayBuffer();
  } catch {
    throw new DownloadFailed();
  }
}
