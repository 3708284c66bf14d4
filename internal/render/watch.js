// Notes whether the page depends on frames or on real time, and which withheld requests it waits for.
// __botaudit.report() gives the result, as a pageReport.
(() => {
  // intercept sends each call of a method, or each use of a property, through apply.
  function intercept(owner, names, apply) {
    for (const name of names) {
      const property = owner && Object.getOwnPropertyDescriptor(owner, name);
      if (!property) continue;
      const part = property.value ? "value" : property.set ? "set" : "get";
      Object.defineProperty(owner, name, { [part]: new Proxy(property[part], { apply }) });
    }
  }
  // watch calls notice before each of them.
  const watch = (owner, names, notice) => intercept(owner, names, (native, self, args) => {
    notice(self, args);
    return Reflect.apply(native, self, args);
  });

  // These write in the background, so a write could arrive after the tab has been cleared.
  function noteWrite() {
    try {
      top.__botaudit.noteWrite();
    } catch {} // a frame of another origin, whose tab is not reused anyway
  }
  for (const store of ["IDBFactory", "CacheStorage", "StorageBucketManager"]) watch(window[store]?.prototype, ["open"], noteWrite);
  watch(window.FileSystemDirectoryHandle?.prototype, ["getFileHandle", "getDirectoryHandle"], noteWrite);
  watch(window.CookieStore?.prototype, ["set"], noteWrite);
  watch(window, ["webkitRequestFileSystem"], noteWrite);

  if (window !== top) return;
  const maxFramesAtOnce = 4;
  let needsFrames = false, needsTime = false, writesLate = false, callbacksWait = false, submitsTo = "";
  const awaited = new Set();

  const requestFrame = requestAnimationFrame.bind(window), elapsed = performance.now.bind(performance);
  const find = document.querySelector.bind(document), NativePromise = Promise;

  // The document does not list a shadow tree's animations, and a closed tree hides them.
  const shadowHosts = [], ownAnimations = document.getAnimations.bind(document);
  const animations = () => ownAnimations().concat(shadowHosts.flatMap((host) => host.shadowRoot?.getAnimations() ?? []));
  watch(Element.prototype, ["attachShadow"], (host) => shadowHosts.push(host));

  // These are the ways into the HTML standard's "update the rendering" steps.
  const noteFrames = () => { needsFrames = true; };
  const frameEvents = /^(webkit)?(animation|transition|scroll|focus$|focusin|pagereveal|contentvisibility|(begin|repeat|end)Event$)/i;
  // An animation that has ended is no longer listed, though its events still wait for a frame. So its handlers count too.
  const frameHandlers = [
    "scroll", "scrollend", "pagereveal",
    "animationstart", "animationiteration", "animationend", "animationcancel",
    "transitionrun", "transitionstart", "transitionend", "transitioncancel",
    "webkitanimationstart", "webkitanimationiteration", "webkitanimationend", "webkittransitionend",
  ].map((type) => "on" + type);
  const frameMarkup = ["[autofocus], [loading=lazy][onerror], object, embed, [onbegin], [onrepeat], [onend]", ...frameHandlers.map((name) => `[${name}]`)].join();
  watch(window, ["requestAnimationFrame", "webkitRequestAnimationFrame"], (_, args) => {
    const callback = args[0];
    if (typeof callback === "function") args[0] = () => callback(elapsed()); // a frame's own time is not on the page's clock
    needsFrames = callbacksWait = true;
  });
  watch(window, ["requestIdleCallback", ...frameHandlers], noteFrames);
  watch(Document.prototype, ["startViewTransition", "getAnimations", "fonts", ...frameHandlers], noteFrames);
  watch(Element.prototype, ["startViewTransition", "getAnimations", "animate", "attachShadow"], noteFrames);
  for (const element of [HTMLElement, SVGElement]) watch(element.prototype, frameHandlers, noteFrames);
  watch(Animation.prototype, ["play", "reverse", "finish"], noteFrames);
  watch(SVGAnimationElement.prototype, ["onbegin", "onrepeat", "onend"], noteFrames);
  watch(HTMLImageElement.prototype, ["decode"], noteFrames);
  for (const observer of [IntersectionObserver, ResizeObserver, PerformanceObserver]) watch(observer.prototype, ["observe"], noteFrames);
  watch(EventTarget.prototype, ["addEventListener"], (_, [type]) => { needsFrames ||= frameEvents.test(type); });

  // These work on other threads, for which the virtual clock does not wait.
  function noteTime() {
    if (!needsTime) trackInterfaces(); // which most pages are spared
    needsTime = true;
  }
  watch(window, ["indexedDB", "caches", "cookieStore"], noteTime);
  watch(Navigator.prototype, ["storage", "locks", "permissions", "serviceWorker", "mediaDevices", "geolocation", "getBattery"], noteTime);
  watch(Crypto.prototype, ["subtle"], noteTime);
  watch(Blob.prototype, ["stream"], noteTime);
  watch(FileReader.prototype, ["readAsText", "readAsArrayBuffer", "readAsDataURL"], noteTime);
  watch(HTMLCanvasElement.prototype, ["toBlob"], noteTime);
  watch(WebSocket.prototype, ["onclose", "onerror"], noteTime);

  // Where such work says when it has ended, the page is not left before then, however busy the machine is.
  const jobs = new Set(), listen = EventTarget.prototype.addEventListener;
  let lastJob = 0;
  function trackJob(native, self, args) {
    const result = Reflect.apply(native, self, args);
    if (!(result instanceof NativePromise || result instanceof EventTarget)) return result;
    noteTime();
    const job = ++lastJob, end = () => jobs.delete(job);
    jobs.add(job);
    if (result instanceof NativePromise) return result.finally(end);
    const endings = result instanceof IDBTransaction ? ["complete", "abort"] : ["success", "error", "blocked"];
    for (const type of endings) listen.call(result, type, end);
    return result;
  }
  intercept(window, ["createImageBitmap"], trackJob);
  intercept(window.WebAssembly, ["compile", "compileStreaming", "instantiate", "instantiateStreaming"], trackJob);
  intercept(Blob.prototype, ["text", "arrayBuffer", "bytes"], trackJob);
  function trackInterfaces() {
    for (const name of ["IDBFactory", "CacheStorage", "Cache", "CookieStore", "StorageManager", "FileSystemDirectoryHandle", "FileSystemFileHandle", "SubtleCrypto"]) {
      const methods = window[name]?.prototype ?? {};
      intercept(methods, Object.keys(methods), trackJob);
    }
    intercept(IDBDatabase.prototype, ["transaction"], trackJob);
    intercept(window.LockManager?.prototype, ["query"], trackJob);
  }

  function noteAnswer(answer) {
    const [mark, method] = answer.statusText.split(" ");
    if (mark === "Withheld") awaited.add(method + " " + (answer.url ?? answer.responseURL));
  }
  watch(Response.prototype, ["json", "text", "arrayBuffer", "blob", "bytes", "formData", "body"], noteAnswer);
  // Asking for the type is the first step of reading, as for a Next.js server action.
  const answers = new WeakMap(), headersOf = Object.getOwnPropertyDescriptor(Response.prototype, "headers").get;
  watch(Response.prototype, ["headers"], (answer) => answers.set(headersOf.call(answer), answer));
  watch(Headers.prototype, ["get"], (headers, [name]) => answers.has(headers) && /^content-type$/i.test(name) && noteAnswer(answers.get(headers)));
  watch(XMLHttpRequest.prototype, ["response", "responseText", "responseXML"], noteAnswer);

  // A posted form would end the page. One that targets a frame is a way of sending analytics.
  function withholdPost(form) {
    const attribute = (name) => Element.prototype.getAttribute.call(form, name);
    const posts = attribute("method")?.toLowerCase() === "post";
    if (posts && /^(_self|_top|_parent|)$/i.test(attribute("target") ?? "")) {
      submitsTo = new URL(attribute("action") || location.href, document.baseURI).href;
    }
    return posts;
  }
  const submit = HTMLFormElement.prototype.submit;
  HTMLFormElement.prototype.submit = function () {
    if (!withholdPost(this)) submit.call(this);
  };
  addEventListener("submit", (event) => {
    if (event.isTrusted && !event.defaultPrevented && withholdPost(event.target)) event.preventDefault();
  });

  // Frames move animations on by real time, of which a page gets little. This keeps them up with the page's clock.
  const startOf = new WeakMap(), timeline = document.timeline;
  function advanceAnimations() {
    void timeline.currentTime; // reading it between frames takes the time from the clock
    for (const animation of animations()) {
      if (animation.playState !== "running" || animation.timeline !== timeline || animation.playbackRate !== 1) {
        startOf.delete(animation);
      } else if (startOf.has(animation)) {
        animation.currentTime = Math.max(animation.currentTime, elapsed() - startOf.get(animation));
      } else {
        startOf.set(animation, elapsed() - animation.currentTime);
      }
    }
  }

  const resources = performance.getEntriesByType.bind(performance, "resource");
  Object.defineProperty(window, "__botaudit", { value: Object.freeze({
    noteWrite() { writesLate = true; },
    async frames() {
      advanceAnimations();
      let left = maxFramesAtOnce;
      do {
        callbacksWait = false;
        await new NativePromise(requestFrame);
      } while (callbacksWait && --left > 0);
    },
    report() {
      needsFrames ||= animations().length > 0 || find(frameMarkup) !== null;
      const [oldestJob] = jobs;
      const report = { needsFrames, needsTime, oldestJob, writesLate, submitsTo, awaited: [...awaited] };
      if (awaited.size) report.files = resources().map((file) => file.name);
      return report;
    },
  }) });
})();
