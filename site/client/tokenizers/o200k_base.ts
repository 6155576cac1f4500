import ranks from "gpt-tokenizer/bpeRanks/o200k_base";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { adapt } from "./adapt.ts";

export default adapt(encode, ranks);
