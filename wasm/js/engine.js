// The routes, answered by WebAssembly in workers.
//
// A busy worker hears no message, and sharing memory with it would need special headers. So a search
// is stopped by ending its worker. The next loads the stored tables again.

/**
 * @typedef {{route: string, options: string}} Call
 * @typedef {{answer?: string, progress?: string, crash?: string}} News
 * @typedef {{send: (call: Call) => void, rest: () => void, end: () => void}} Thread
 * @typedef {{memory?: string, tables?: string | false}} Settings
 * @typedef {(settings: Settings, hear: (news: News) => void) => Promise<Thread>} Spawn
 * @typedef {Call & {resolve: (answer: any) => void, onProgress?: (progress: any) => void}} Job
 */

/** The routes that may take long. The others have a worker of their own, and never wait for these. */
const SEARCHES = ["solve", "scramble", "algset", "fmc", "group"];
/** Milliseconds for which a search that nobody waits for may still end by itself. */
const GRACE = 100;

/** One worker, and the calls that wait for it. */
class Queue {
  #spawn;
  /** The first is at work. @type {Job[]} */
  #jobs = [];
  /** @type {Promise<Thread> | undefined} */
  #thread;

  /** @param {(hear: (news: News) => void) => Promise<Thread>} spawn */
  constructor(spawn) {
    this.#spawn = spawn;
  }

  /** @param {Job} job */
  add(job) {
    if (this.#jobs.push(job) === 1) this.#next();
  }

  /** @param {Job} job @param {boolean} forcibly Whether to end the worker if it is at work on it. */
  drop(job, forcibly) {
    job.onProgress = undefined;
    if (this.#jobs[0] !== job) this.#jobs = this.#jobs.filter((other) => other !== job);
    else if (forcibly) setTimeout(() => this.#jobs[0] === job && this.#finish(undefined, true), GRACE);
  }

  /** Ends the worker once the calls so far are answered. */
  close() {
    if (this.#thread) this.add({ route: "info", options: "{}", resolve: () => this.#end() });
  }

  #end() {
    this.#thread?.then((thread) => thread.end(), () => {});
    this.#thread = undefined;
  }

  /** @param {unknown} answer @param {boolean} restart */
  #finish(answer, restart) {
    if (restart) this.#end();
    this.#jobs.shift()?.resolve(answer);
    this.#next();
  }

  #next() {
    const [job] = this.#jobs;
    if (!job) return void this.#thread?.then((thread) => this.#jobs.length || thread.rest());
    if (!this.#thread) {
      const thread = this.#spawn((news) => this.#thread === thread && this.#hear(news));
      this.#thread = thread;
    }
    const thread = this.#thread;
    thread.then(
      (ready) => this.#thread === thread && ready.send({ route: job.route, options: job.options }),
      (error) => this.#thread === thread && this.#hear({ crash: String(error) }),
    );
  }

  /** @param {News} news */
  #hear({ answer, progress, crash }) {
    if (progress) this.#jobs[0]?.onProgress?.(JSON.parse(progress));
    else if (answer) this.#finish(JSON.parse(answer), false);
    else if (crash) this.#finish({ error: { code: "internal", message: `the solver stopped: ${crash}`, repairs: [] } }, true);
  }
}

export class Engine {
  #searches;
  #others;

  /** @param {Spawn} spawn @param {Settings} settings */
  constructor(spawn, settings = {}) {
    this.#searches = new Queue((hear) => spawn(settings, hear));
    this.#others = new Queue((hear) => spawn(settings, hear));
  }

  /**
   * The route's object, which may be an `error`. It fails only if the signal aborts it or `onProgress` throws.
   * @param {string} route
   * @param {string} options As JSON.
   * @param {AbortSignal} [signal]
   * @param {(progress: any) => void} [onProgress]
   * @returns {Promise<any>}
   */
  call(route, options, signal, onProgress) {
    const queue = SEARCHES.includes(route) ? this.#searches : this.#others;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const fail = (/** @type {unknown} */ reason) => {
        queue.drop(job, queue === this.#searches);
        reject(reason);
      };
      const abort = () => fail(signal?.reason);
      /** @type {Job} */
      const job = {
        route,
        options,
        onProgress(progress) {
          try {
            onProgress?.(progress);
          } catch (error) {
            fail(error);
          }
        },
        resolve(answer) {
          signal?.removeEventListener("abort", abort);
          resolve(answer);
        },
      };
      signal?.addEventListener("abort", abort, { once: true });
      queue.add(job);
    });
  }

  /** Frees the workers and their tables, once the calls so far are answered. */
  close() {
    this.#searches.close();
    this.#others.close();
  }
}
