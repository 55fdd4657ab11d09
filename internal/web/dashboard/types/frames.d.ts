// The control API's answers about frames and events, as far as the page reads them. See ../../control/openapi.yaml.

interface Entry {
  time: number; kind: string; text: string; board?: string; link?: string; dir?: string; type?: string;
  hex?: string; header?: string; why?: string; fates?: string[]; outcome?: string; sent?: string;
}
