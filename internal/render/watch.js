// Notes whether the page depends on frames or on real time, and which withheld requests it waits for.
// __botaudit.report() gives the result, as a pageReport.
(() => {
  if (window !== top) return;
  const maxFramesAtOnce = 4;
  let needsFrames = false, needsTime = false, callbacksWait = false, submitsTo = "";
  const awaited = new Set();

  // watch calls notice before each call of a method, or each use of a property.
  function watch(owner, names, notice) {
    const wrap = (native) => new Proxy(native, {
      apply(native, self, args) {
        notice(self, args);
        return Reflect.apply(native, self, args);
      },
    });
    for (const name of names) {
      const property = owner && Object.getOwnPropertyDescriptor(owner, name);
      if (!property) continue;
      const part = property.value ? "value" : property.set ? "set" : "get";
      Object.defineProperty(owner, name, { [part]: wrap(property[part]) });
    }
  }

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
  const noteTime = () => { needsTime = true; };
  watch(window, ["indexedDB", "caches", "cookieStore", "createImageBitmap"], noteTime);
  watch(Navigator.prototype, ["storage", "locks", "permissions", "serviceWorker", "mediaDevices", "geolocation", "getBattery"], noteTime);
  watch(Crypto.prototype, ["subtle"], noteTime);
  watch(window.WebAssembly, ["compile", "compileStreaming", "instantiate", "instantiateStreaming"], noteTime);
  watch(Blob.prototype, ["text", "arrayBuffer", "bytes", "stream"], noteTime);
  watch(FileReader.prototype, ["readAsText", "readAsArrayBuffer", "readAsDataURL"], noteTime);
  watch(HTMLCanvasElement.prototype, ["toBlob"], noteTime);
  watch(WebSocket.prototype, ["onclose", "onerror"], noteTime);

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
      const report = { needsFrames, needsTime, submitsTo, awaited: [...awaited] };
      if (awaited.size) report.files = resources().map((file) => file.name);
      return report;
    },
  }) });
})();
