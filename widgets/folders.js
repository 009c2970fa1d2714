// Streamlit names an upload by `webkitRelativePath`, which the files of a dragged folder may lack.
// Its drop zone has their paths, and folders tell systems from test sets.
(() => {
  if (window.sgFolders) return;
  window.sgFolders = true;
  const usual = Object.getOwnPropertyDescriptor(File.prototype, "webkitRelativePath");
  Object.defineProperty(File.prototype, "webkitRelativePath", {
    get() {
      const dragged = typeof this.path === "string" ? this.path.replace(/^\.?\//, "") : "";
      return usual?.get.call(this) || (dragged.includes("/") ? dragged : "");
    },
  });
})();
