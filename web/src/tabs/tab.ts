/** A section of the page. It is made when it is first shown. */
export type Tab = {
  show(): void | Promise<void>;
  /** Stops what runs in it, if anything does. */
  stop?(): void;
};
