(() => {
  const readingsPerMillisecond = 1000;
  const stillNow = Date.now;
  const stillElapsed = Performance.prototype.now;
  let last, readings, lead = 0;

  // The virtual clock stands still during a task, so a loop that waits for it to
  // move would never end. Make it creep once it has been read very often.
  function creep() {
    const now = stillNow();
    if (now !== last) [last, readings] = [now, 0];
    if (++readings % readingsPerMillisecond === 0) lead++;
    return lead;
  }

  // The tab's earlier pages have moved the clock ahead, and it cannot be put back.
  const headStart = performance.now();
  let dateHeadStart = Math.round(headStart);
  try {
    if (window !== top) dateHeadStart = top.__botauditHeadStart;
  } catch {} // a frame of another origin
  Object.defineProperty(window, "__botauditHeadStart", { value: dateHeadStart });

  const now = () => stillNow() - dateHeadStart + creep();
  Date.now = now;
  Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (date, args, subclass) => Reflect.construct(date, args.length ? args : [now()], subclass),
  });
  Performance.prototype.now = function () { return stillElapsed.call(this) - headStart + creep(); };
  const timeStamp = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp").get;
  Object.defineProperty(Event.prototype, "timeStamp", { get() { return Math.max(0, timeStamp.call(this) - headStart); } });
})();
