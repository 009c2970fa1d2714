// Keeps this tab's work in IndexedDB, and hands it back to a new session.
//
// `works` holds a record for each tab, and `inputs` each file once, gzipped, by its checksum.
// A tab takes over a record only if its tab has closed. Otherwise it works on a copy.

const MOST_WORKS = 10;
const SETTLE_MS = 100;
const POLL_MS = 400;
const WATCH_MS = 5000;

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

class Store {
  static async open(name) {
    const request = indexedDB.open(name);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("works", { keyPath: "id" });
      request.result.createObjectStore("inputs");
    };
    return Object.assign(new Store(), { database: await result(request) });
  }

  input(checksum) {
    return result(this.database.transaction("inputs").objectStore("inputs").get(checksum));
  }

  /** Every tab's record, the latest first. */
  async works(store = this.database.transaction("works").objectStore("works")) {
    return (await result(store.getAll())).sort((one, other) => other.time - one.time);
  }

  /** Change the records, add the `blobs` that they need and drop the rest: all or nothing. */
  async change(changeWorks, blobs = new Map()) {
    const transaction = this.database.transaction(["works", "inputs"], "readwrite");
    const done = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const [works, inputs] = ["works", "inputs"].map((name) => transaction.objectStore(name));
    changeWorks(works);
    const all = await this.works(works);
    for (const work of all.splice(MOST_WORKS)) works.delete(work.id);
    const needed = new Set(all.flatMap((work) => work.inputs));
    const held = new Set(await result(inputs.getAllKeys()));
    for (const checksum of held) if (!needed.has(checksum)) inputs.delete(checksum);
    for (const [checksum, blob] of blobs) if (!held.has(checksum)) inputs.put(blob, checksum);
    await done;
  }
}

class Tab {
  constructor(page) {
    // The path may hold a proxy's prefix, which the server knows nothing of.
    const path = location.pathname.replace(/\/+$/, "");
    this.base = page && path.endsWith(`/${page}`) ? path.slice(0, -page.length - 1) : path;
    this.name = `scoreglass${this.base}`;
    this.queue = Promise.resolve();
    // "Start afresh" in one tab clears everything, and the tabs still open write theirs again.
    this.channel = new BroadcastChannel(this.name);
    this.channel.onmessage = () => {
      this.kept = undefined;
      this.schedule();
    };
    // After a restart, Streamlit reconnects but runs nothing until it is asked to.
    setInterval(() => document.hidden || this.schedule(), WATCH_MS);
    addEventListener("pagehide", () => this.markClosed(true));
    addEventListener("pageshow", () => this.markClosed(false));
  }

  /** Called on every run of the page. One update waits at most, behind the one under way. */
  schedule() {
    if (this.scheduled) return;
    this.scheduled = true;
    this.queue = this.queue.then(async () => {
      if (this.token === this.data.token) await pause(SETTLE_MS);
      this.scheduled = false;
      await this.update().catch(() => this.report("refused"));
    });
  }

  async update() {
    if (this.token !== this.data.token) {
      this.token = this.data.token;
      this.kept = this.order = this.news = undefined;
      await this.restore();
    }
    const response = await this.call("manifest").catch(() => null);
    if (!response || response.status >= 500) return; // The server is away.
    // A session that used to answer is gone, so ask for a run in the new one.
    if (response.status === 404 && this.answered === this.token) return this.send({});
    const state = await response.json();
    this.answered = this.token;
    this.behind = state.running || state.run !== this.data.run;
    if (state.waiting) this.send({});
    else await this.keep(state).then(() => this.obey());
    if (state.waiting || state.running) setTimeout(() => this.schedule(), POLL_MS);
  }

  async restore() {
    let works;
    try {
      this.store ??= await Store.open(this.name);
      works = await this.store.works();
      this.claim(sessionStorage.getItem(this.name) ?? works[0]?.id);
    } catch {
      this.store = undefined;
      return;
    }
    let own = works.find((work) => work.id === this.source);
    const failed = own && !(await this.upload(own).catch(() => false));
    if (failed) {
      own = undefined;
      this.claim(undefined); // What could not be opened is not written over.
    }
    const distinct = (work, place) => works.findIndex((w) => w.manifest === work.manifest) === place;
    const others = works
      .filter((work, place) => work.manifest !== own?.manifest && distinct(work, place))
      .map(({ id, time, summary }) => ({ id, summary, time: new Date(time).toLocaleString() }));
    if (others.length) this.send({ others, failed });
  }

  claim(source) {
    const isOurs = source && (source === this.id || localStorage.getItem(this.closedKey(source)));
    this.markClosed(true);
    this.source = source;
    this.id = isOurs ? source : newId();
    this.markClosed(false);
    sessionStorage.setItem(this.name, this.id);
  }

  closedKey(id) {
    return `${this.name}.closed.${id}`;
  }

  markClosed(closed) {
    if (!this.id) return;
    if (closed && this.kept !== null) localStorage.setItem(this.closedKey(this.id), "yes");
    else localStorage.removeItem(this.closedKey(this.id));
  }

  async upload(work) {
    const put = async (part, body) => (await this.call(part, { method: "PUT", body })).ok;
    // Until its own record is written, a reload comes back to the one that it was copied from.
    sessionStorage.setItem(this.name, work.id);
    for (const checksum of work.inputs)
      if (!(await put(checksum, await this.store.input(checksum)))) return false;
    return put("manifest", work.manifest);
  }

  async keep({ manifest, inputs, summary }) {
    if (!this.store) return this.report(manifest ? "refused" : "");
    if (manifest === this.kept) return this.report("");
    if (inputs.join() === this.tooLarge) return this.report("too_large");
    const blobs = new Map();
    let size = 0;
    for (const checksum of inputs) {
      const blob = (await this.store.input(checksum)) ?? (await this.download(checksum));
      if (!blob) return;
      blobs.set(checksum, blob);
      size += blob.size;
      if (size > this.data.most) {
        this.tooLarge = inputs.join();
        return this.report("too_large");
      }
    }
    const work = { id: this.id, time: Date.now(), manifest, inputs, summary };
    await this.store.change((works) => (manifest ? works.put(work) : works.delete(work.id)), blobs);
    sessionStorage.setItem(this.name, this.id);
    this.kept = manifest;
    this.report("");
  }

  async download(checksum) {
    const response = await this.call(checksum).catch(() => null);
    return response?.ok ? response.blob() : null;
  }

  async obey() {
    const { number, clear, open } = this.data.order;
    if (number === this.order || !this.store) return;
    this.order = number;
    if (clear) {
      await this.store.change((works) => works.clear());
      for (const key of Object.keys(localStorage))
        if (key.startsWith(this.closedKey(""))) localStorage.removeItem(key);
      this.channel.postMessage("cleared");
      this.kept = this.news = undefined;
      this.schedule();
    } else if (open) {
      sessionStorage.setItem(this.name, open);
      location.reload();
    }
  }

  report(problem) {
    // For those who drive the page, to wait on.
    document.documentElement.dataset.keptRun = this.scheduled || this.behind ? "" : this.data.run;
    if (problem !== this.data.problem) this.send({ problem });
  }

  /** Asks for a run. Streamlit may merge two such calls, so each repeats the earlier news. */
  send(news) {
    this.news = { ...this.news, ...news };
    this.trigger("news", this.news);
  }

  call(part, options = {}) {
    const headers = { "Scoreglass-Token": this.token };
    return fetch(`${location.origin}${this.base}/kept-work/${part}`, { ...options, headers });
  }
}

export default function ({ data, setTriggerValue }) {
  const tab = (window.scoreglassTab ??= new Tab(data.page));
  tab.data = data;
  tab.trigger = setTriggerValue;
  delete document.documentElement.dataset.keptRun;
  tab.schedule();
}
