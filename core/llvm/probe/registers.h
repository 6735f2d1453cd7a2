// Lays the target's registers out in one file of bytes.
//
// LLVM's own register units have no widths: EAX and RAX have the same ones. So each register that
// is wider than its sub-registers together gets a unit of its own here, for the difference.
#ifndef SW_LLVM_PROBE_REGISTERS_H
#define SW_LLVM_PROBE_REGISTERS_H

#include "core/llvm/probe/output.h"

#include <map>
#include <numeric>

namespace probe {

class Registers {
  public:
    Registers(Output &output, const MachineFunction &fn)
        : output(output), info(*fn.getSubtarget().getRegisterInfo()), regs(info.getNumRegs()),
          narrowest_whole_write(fn.getTarget().getTargetTriple().isX86() ? 4 : 0) {
        measure();
        std::vector<unsigned> by_width(regs.size() - 1);
        std::iota(by_width.begin(), by_width.end(), 1);
        for (unsigned reg : by_width)
            find_units(reg);
        // A register is placed before its parts, and the files that most code keeps to come first.
        std::vector<std::pair<unsigned, int>> keys(regs.size());
        for (unsigned reg : by_width) {
            keys[reg] = {regs[reg].bytes, -int(regs[reg].bytes)};
            for (MCPhysReg super : info.superregs(reg))
                keys[reg].first = std::max(keys[reg].first, regs[super].bytes);
        }
        llvm::stable_sort(by_width, [&](unsigned a, unsigned b) { return keys[a] < keys[b]; });
        for (unsigned reg : by_width)
            place(reg);
        write_tables();
    }

    // None if the register's width is not fixed, like SVE's.
    uint32_t part_of(MCRegister reg) const { return regs[reg].scalable ? NONE : regs[reg].part; }
    unsigned bytes_of(MCRegister reg) const { return regs[reg].bytes; }
    bool is_addressable(MCRegister reg) const { return regs[reg].addressable; }
    std::string name_of(MCRegister reg) const { return StringRef(info.getName(reg)).lower(); }

    bool writes_more_of(MCRegister reg, MCRegister wider) const {
        return info.isSuperRegister(reg, wider) && regs[wider].leaves == regs[reg].leaves &&
               regs[reg].bytes >= narrowest_whole_write;
    }

    // The bytes that matter of a value of the class, which may be fewer than it spills. A class
    // of narrow masks is also used for wider ones.
    unsigned bytes_of(const TargetRegisterClass &cls) const {
        unsigned widest = 0;
        for (auto type = info.legalclasstypes_begin(cls); *type != MVT::Other; ++type) {
            if (*type == MVT::Untyped || !MVT(*type).isValid() ||
                MVT(*type).getScalarType() == MVT::i1)
                return info.getSpillSize(cls);
            widest = std::max<unsigned>(widest, MVT(*type).getStoreSize().getKnownMinValue());
        }
        return std::min(widest, info.getSpillSize(cls));
    }

    // Of a value of the class, with sub-register index `index` or 0. None if it is not modelled.
    uint32_t part_of(const TargetRegisterClass &cls, unsigned index) {
        auto [entry, is_new] = class_parts.try_emplace({cls.getID(), index}, NONE);
        if (is_new && cls.getNumRegs() && !regs[cls.getRegister(0)].scalable)
            entry->second = index ? write_sub_part(cls, index) : first_bytes(bytes_of(cls));
        return entry->second;
    }

    uint32_t first_bytes(unsigned bytes) {
        auto [entry, is_new] = prefixes.try_emplace(bytes, NONE);
        if (is_new)
            entry->second = write_part(NONE, NONE, {{0, bytes}}, {});
        return entry->second;
    }

    // The units that no register which the mask preserves has.
    uint32_t destroyed_by(const uint32_t *mask) {
        std::vector<uint32_t> words(mask, mask + MachineOperand::getRegMaskSize(regs.size()));
        auto [entry, is_new] = masks.try_emplace(words, NONE);
        if (!is_new)
            return entry->second;
        std::vector<bool> kept(regs.size());
        for (unsigned reg = 1; reg < regs.size(); reg++)
            if (!MachineOperand::clobbersPhysReg(mask, reg))
                for (unsigned unit : regs[reg].units)
                    kept[unit] = true;
        Extents lost;
        for (unsigned unit : units_by_address)
            if (!kept[unit])
                append(lost, {regs[unit].address, regs[unit].own_bytes});
        return entry->second = write_part(NONE, NONE, lost, {});
    }

    // The units that no other register has.
    uint32_t only_in(const BitVector &set) {
        if (set == last_set)
            return last_set_part;
        std::vector<uint32_t> others(MachineOperand::getRegMaskSize(regs.size()));
        for (unsigned reg = 1; reg < regs.size(); reg++)
            others[reg / 32] |= uint32_t(!set.test(reg)) << reg % 32;
        last_set = set;
        return last_set_part = destroyed_by(others.data());
    }

  private:
    struct Extent {
        uint32_t first, count;
    };
    using Extents = std::vector<Extent>;

    // A unit is known by the register that owns it.
    struct Reg {
        unsigned bytes = 0, own_bytes = 0, leaves = 0;
        uint32_t address = NONE, part = NONE;
        std::vector<unsigned> units;
        bool addressable = false, scalable = false;
    };

    void measure() {
        for (const TargetRegisterClass *cls : info.regclasses()) {
            for (MCPhysReg reg : *cls) {
                regs[reg].bytes = std::max(regs[reg].bytes, info.getSpillSize(*cls));
                regs[reg].addressable |= cls->isAllocatable();
            }
        }
    }

    // From the lowest lane up, and at one lane the widest first. LLVM's made-up upper halves, which
    // no instruction can name, are left out.
    std::vector<unsigned> sub_registers(unsigned reg) {
        std::vector<std::tuple<uint64_t, int, unsigned, unsigned>> keys;
        for (MCSubRegIndexIterator sub(reg, &info); sub.isValid(); ++sub) {
            unsigned number = sub.getSubReg();
            if (!regs[number].addressable)
                continue;
            find_units(number);
            uint64_t lanes = info.getSubRegIndexLaneMask(sub.getSubRegIndex()).getAsInteger();
            keys.emplace_back(lanes & -lanes, -int(regs[number].bytes), regs[number].leaves,
                              number);
        }
        llvm::sort(keys);
        std::vector<unsigned> subs;
        subs.reserve(keys.size());
        for (const auto &key : keys)
            subs.push_back(std::get<3>(key));
        return subs;
    }

    void find_units(unsigned number) {
        constexpr unsigned UNKNOWN_BYTES = 4;
        Reg &reg = regs[number];
        if (!reg.units.empty())
            return;
        unsigned covered = 0;
        for (unsigned sub : sub_registers(number)) {
            reg.scalable |=
                reg.addressable &&
                (regs[sub].scalable || (regs[sub].leaves == 1 && regs[sub].bytes >= reg.bytes));
            for (unsigned unit : regs[sub].units) {
                if (is_contained(reg.units, unit))
                    continue;
                reg.units.push_back(unit);
                reg.leaves += regs[unit].units.size() == 1;
                covered += regs[unit].own_bytes;
            }
        }
        reg.bytes = std::max(reg.bytes, covered ? covered : reg.bytes ? 0 : UNKNOWN_BYTES);
        reg.own_bytes = reg.bytes - covered;
        reg.leaves += !covered;
        if (reg.own_bytes)
            reg.units.push_back(number);
    }

    void place(unsigned reg) {
        file_bytes = alignTo(file_bytes, 8);
        for (unsigned unit : regs[reg].units) {
            if (regs[unit].address != NONE)
                continue;
            regs[unit].address = file_bytes;
            file_bytes += regs[unit].own_bytes;
            units_by_address.push_back(unit);
        }
    }

    // The units beyond its own that a write of the register changes.
    std::vector<unsigned> also_written(unsigned reg) const {
        unsigned widest = reg;
        for (MCPhysReg super : info.superregs(reg))
            if (writes_more_of(reg, super) && !regs[super].scalable &&
                regs[super].bytes > regs[widest].bytes)
                widest = super;
        std::vector<unsigned> units = regs[widest].units;
        erase_if(units, [&](unsigned unit) { return is_contained(regs[reg].units, unit); });
        return units;
    }

    static void append(Extents &extents, Extent extent) {
        if (!extents.empty() && extents.back().first + extents.back().count == extent.first)
            extents.back().count += extent.count;
        else
            extents.push_back(extent);
    }

    Extents in_file(const std::vector<unsigned> &units) const {
        Extents extents;
        for (unsigned unit : units)
            append(extents, {regs[unit].address, regs[unit].own_bytes});
        return extents;
    }

    // Where the units lie in the first `bytes` of `whole`.
    Extents within(unsigned whole, unsigned bytes, const std::vector<unsigned> &units) const {
        Extents extents;
        for (unsigned unit : units) {
            unsigned offset = 0;
            for (unsigned other : regs[whole].units) {
                if (other == unit && offset < bytes)
                    append(extents, {offset, std::min(regs[unit].own_bytes, bytes - offset)});
                offset += regs[other].own_bytes;
            }
        }
        return extents;
    }

    uint32_t write_sub_part(const TargetRegisterClass &cls, unsigned index) {
        for (MCPhysReg whole : cls) {
            unsigned sub = info.getSubReg(whole, index);
            if (!sub || !regs[sub].addressable)
                continue;
            Extents extents = within(whole, bytes_of(cls), regs[sub].units);
            if (total(extents) == regs[sub].bytes)
                return write_part(output.text(info.getSubRegIndexName(index)), NONE, extents,
                                  within(whole, bytes_of(cls), also_written(sub)));
        }
        return NONE;
    }

    static uint32_t total(const Extents &extents) {
        uint32_t bytes = 0;
        for (Extent extent : extents)
            bytes += extent.count;
        return bytes;
    }

    uint32_t write_part(uint32_t name, uint32_t reg, const Extents &own, const Extents &beyond) {
        SwProbePart part = {name,
                            reg,
                            uint32_t(own.size()),
                            total(own),
                            uint32_t(own.size() + beyond.size()),
                            total(own) + total(beyond)};
        return output.write(SW_PROBE_PART, Record().add(part).add_all(own).add_all(beyond).bytes);
    }

    void write_tables() {
        for (unsigned reg = 0; reg < regs.size(); reg++) {
            regs[reg].part = write_part(output.text(name_of(reg)), reg, in_file(regs[reg].units),
                                        reg ? in_file(also_written(reg)) : Extents());
            output.write(SW_PROBE_REGISTER, Record().add(regs[reg].part).bytes);
        }
        for (const TargetRegisterClass *cls : info.regclasses()) {
            Record record;
            record.add(output.text(StringRef(info.getRegClassName(cls)).lower()));
            record.add(info.getSpillSize(*cls));
            for (uint32_t reg : *cls)
                record.add(reg);
            output.write(SW_PROBE_CLASS, record.bytes);
        }
    }

    Output &output;
    const TargetRegisterInfo &info;
    std::vector<Reg> regs;
    // On x86 a write of 8 or 16 bits keeps the rest of the register. Elsewhere none does.
    unsigned narrowest_whole_write;
    uint32_t file_bytes = 0;
    std::vector<unsigned> units_by_address;
    std::map<std::pair<unsigned, unsigned>, uint32_t> class_parts;
    std::map<unsigned, uint32_t> prefixes;
    std::map<std::vector<uint32_t>, uint32_t> masks;
    BitVector last_set;
    uint32_t last_set_part = NONE;
};

} // namespace probe

#endif
